// Jacobi's method over ranks, with the halos and the norm in streams. The host waits once in a
// batch.
#include "nccl.hpp"

ncclComm_t make_communicator(MPI_Comm comm) {
  int rank = 0;
  int ranks = 0;
  MPI_CHECK(MPI_Comm_rank(comm, &rank));
  MPI_CHECK(MPI_Comm_size(comm, &ranks));
  ncclComm_t nccl = nullptr;

  // TASK 1: Let rank 0 make an id and send it to all. Then make `nccl` with it. (4 lines)
  // BEGIN SOLUTION
  ncclUniqueId id{};
  if (rank == 0) NCCL_CHECK(ncclGetUniqueId(&id));
  MPI_CHECK(MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, comm));
  NCCL_CHECK(ncclCommInitRank(&nccl, ranks, id, rank));
  // END SOLUTION
  return nccl;
}

void exchange(const Slab& slab, ncclComm_t nccl, float* field, cudaStream_t stream) {
  const Edges edges = slab.edges_of(field);

  // TASK 2: In one group, shift the edge rows into the neighbours' halos: up, and then down.
  // (6 lines)
  // BEGIN SOLUTION
  NCCL_CHECK(ncclGroupStart());
  NCCL_CHECK(ncclSend(edges.top, slab.cols, ncclFloat, slab.above, nccl, stream));
  NCCL_CHECK(ncclRecv(edges.halo_below, slab.cols, ncclFloat, slab.below, nccl, stream));
  NCCL_CHECK(ncclSend(edges.bottom, slab.cols, ncclFloat, slab.below, nccl, stream));
  NCCL_CHECK(ncclRecv(edges.halo_above, slab.cols, ncclFloat, slab.above, nccl, stream));
  NCCL_CHECK(ncclGroupEnd());
  // END SOLUTION
}

// Later work in `then` waits for the work that is in `first` so far.
static void wait_for(cudaStream_t first, cudaEvent_t done, cudaStream_t then) {
  CUDA_CHECK(cudaEventRecord(done, first));
  CUDA_CHECK(cudaStreamWaitEvent(then, done));
}

void step(const Slab& slab, ncclComm_t nccl, const Lanes& lanes, const float* from, float* to,
          double* sum) {
  wait_for(lanes.interior, lanes.interior_done, lanes.edges);  // the fork

  // TASK 3: Relax the top and the bottom row and exchange them in one stream, and relax the rest in
  // the other. (3 lines)
  // BEGIN SOLUTION
  relax_edges(slab, from, to, sum, lanes.edges);
  relax(slab, from, to, 2, slab.rows - 1, sum, lanes.interior);
  exchange(slab, nccl, to, lanes.edges);
  // END SOLUTION

  wait_for(lanes.edges, lanes.edges_done, lanes.interior);  // the join
}

void enqueue(const Slab& slab, ncclComm_t nccl, const Lanes& lanes, const Batch& batch) {
  double* const sums = batch.sums;
  const std::size_t bytes = batch.bytes_of_sums();
  CUDA_CHECK(cudaMemsetAsync(sums, 0, bytes, lanes.interior));
  for (int s = 0; s < batch.steps; ++s)
    step(slab, nccl, lanes, batch.from(s), batch.to(s), sums + s);

  // TASK 4: Add up each of the batch's sums over all ranks, with one call. Then fetch them into
  // `batch.host_sums`. The host must not wait. (2 lines)
  // BEGIN SOLUTION
  NCCL_CHECK(ncclAllReduce(sums, sums, batch.steps, ncclDouble, ncclSum, nccl, lanes.interior));
  CUDA_CHECK(cudaMemcpyAsync(batch.host_sums, sums, bytes, cudaMemcpyDefault, lanes.interior));
  // END SOLUTION
}

cudaGraphExec_t make_graph(const Slab& slab, ncclComm_t nccl, const Lanes& lanes,
                           const Batch& batch) {
  cudaGraphExec_t executable = nullptr;

  // TASK 5: Capture the batch, and make `executable` from it. Keep the streams' priorities.
  // (6 lines)
  // BEGIN SOLUTION
  cudaGraph_t graph = nullptr;
  CUDA_CHECK(cudaStreamBeginCapture(lanes.interior, cudaStreamCaptureModeGlobal));
  enqueue(slab, nccl, lanes, batch);
  CUDA_CHECK(cudaStreamEndCapture(lanes.interior, &graph));
  CUDA_CHECK(cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUseNodePriority));
  CUDA_CHECK(cudaGraphDestroy(graph));
  // END SOLUTION
  return executable;
}
