// Jacobi's method on a field that is split over ranks, with all communication behind the kernels.
#include "jacobi.hpp"

#include <cmath>

// Sends the row `out` to rank `to`, and receives the row `in` from rank `from`.
void shift(const Slab& slab, const float* out, int to, float* in, int from) {
  // TASK 1: Do both in one call, so that no rank waits for another to stop sending. (2 lines)
  // BEGIN SOLUTION
  MPI_CHECK(MPI_Sendrecv(out, slab.cols, MPI_FLOAT, to, 0, in, slab.cols, MPI_FLOAT, from, 0,
                         slab.comm, MPI_STATUS_IGNORE));
  // END SOLUTION
}

void exchange(const Slab& slab, float* field, cudaStream_t stream) {
  const Edges device = slab.edges_of(field);
  if (slab.cuda_aware) {
    // TASK 2: Once `stream` has finished the edge rows, shift them straight into the neighbours'
    // halos: up, and then down. (3 lines)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaStreamSynchronize(stream));  // the edge rows are done
    shift(slab, device.top, slab.above, device.halo_below, slab.below);
    shift(slab, device.bottom, slab.below, device.halo_above, slab.above);
    // END SOLUTION
    return;
  }
  const Edges host = slab.staging;
  const auto copy_row = [&](float* to, const float* from) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, slab.cols * sizeof(float), cudaMemcpyDefault, stream));
  };

  // TASK 3: Do the same through the four rows of `host`. (7 lines)
  // BEGIN SOLUTION
  copy_row(host.top, device.top);
  copy_row(host.bottom, device.bottom);
  CUDA_CHECK(cudaStreamSynchronize(stream));  // the edge rows are on the host
  shift(slab, host.top, slab.above, host.halo_below, slab.below);
  shift(slab, host.bottom, slab.below, host.halo_above, slab.above);
  copy_row(device.halo_above, host.halo_above);
  copy_row(device.halo_below, host.halo_below);
  // END SOLUTION
}

cudaStream_t create_edge_stream() {
  cudaStream_t stream = nullptr;

  // TASK 4: Make `stream` non-blocking, with a greater priority than a plain stream. (4 lines)
  // BEGIN SOLUTION
  int least = 0;
  int greatest = 0;
  CUDA_CHECK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest));
  // END SOLUTION
  return stream;
}

void step(const Slab& slab, const Lanes& lanes, const float* from, float* to, double* sum) {
  // TASK 5: Each stream is about to read rows that the other wrote in the step before. Let each
  // wait for the other's event. (2 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaStreamWaitEvent(lanes.edges, lanes.interior_done));
  CUDA_CHECK(cudaStreamWaitEvent(lanes.interior, lanes.edges_done));
  // END SOLUTION

  // TASK 6: Relax the top and the bottom row in one stream and the rest in the other, record both
  // events, and exchange the new edge rows meanwhile. (5 lines)
  // BEGIN SOLUTION
  relax_edges(slab, from, to, sum, lanes.edges);
  CUDA_CHECK(cudaEventRecord(lanes.edges_done, lanes.edges));
  relax(slab, from, to, 2, slab.rows - 1, sum, lanes.interior);
  CUDA_CHECK(cudaEventRecord(lanes.interior_done, lanes.interior));
  exchange(slab, to, lanes.edges);
  // END SOLUTION
}

int solve(const Slab& slab, const Lanes& lanes, const Iteration& run) {
  const lab::Stream download;
  const lab::Event arrived;
  const auto finish_norm = [&](int of_step) {
    double total = 0;

    // TASK 7: Once `*run.host_sum` has `arrived`, add it up over all ranks into `total`. (2 lines)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaEventSynchronize(arrived));
    MPI_CHECK(MPI_Allreduce(run.host_sum, &total, 1, MPI_DOUBLE, MPI_SUM, slab.comm));
    // END SOLUTION
    return run.norms[of_step] = std::sqrt(total);
  };

  int steps = 0;
  for (bool converged = false; steps < run.most_steps && !converged; ++steps) {
    step(slab, lanes, run.fields[steps % 2], run.fields[1 - steps % 2], run.sums + steps);

    // TASK 8: While this step runs, finish the norm of the step before, and set `converged`. Then
    // let `download` fetch this step's sum once that is complete, and record `arrived`. (6 lines)
    // BEGIN SOLUTION
    if (steps > 0) converged = finish_norm(steps - 1) <= run.tolerance;
    CUDA_CHECK(cudaStreamWaitEvent(download, lanes.edges_done));
    CUDA_CHECK(cudaStreamWaitEvent(download, lanes.interior_done));
    CUDA_CHECK(cudaMemcpyAsync(run.host_sum, run.sums + steps, sizeof(double),
                               cudaMemcpyDeviceToHost, download));
    CUDA_CHECK(cudaEventRecord(arrived, download));
    // END SOLUTION
  }
  finish_norm(steps - 1);
  return steps;
}
