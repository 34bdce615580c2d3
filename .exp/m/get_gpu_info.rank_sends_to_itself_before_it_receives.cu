// One GPU for each rank, and a report that comes in rank order.
#include "get_gpu_info.hpp"

void select_gpu(MPI_Comm comm) {
  int local_rank = 0;
  // TASK 1: Ask MPI for this rank's number among the ranks of its own node, and put it into
  // `local_rank`. Free any communicator that you make. (4 lines)
  // BEGIN SOLUTION
  MPI_Comm node = MPI_COMM_NULL;
  MPI_CHECK(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  MPI_CHECK(MPI_Comm_rank(node, &local_rank));
  MPI_CHECK(MPI_Comm_free(&node));
  // END SOLUTION

  // TASK 2: Select a GPU by `local_rank`. A node may have fewer GPUs than ranks. (3 lines)
  // BEGIN SOLUTION
  int gpus = 0;
  CUDA_CHECK(cudaGetDeviceCount(&gpus));
  CUDA_CHECK(cudaSetDevice(local_rank % gpus));
  // END SOLUTION
}

std::vector<lab::Placement> gather_placements(const lab::Placement& mine, MPI_Comm comm) {
  int ranks = 0;
  MPI_CHECK(MPI_Comm_size(comm, &ranks));
  std::vector<lab::Placement> all(ranks);

  // TASK 3: Collect every rank's `mine` in `all` on rank 0. A Placement is plain bytes. (1 line)
  // BEGIN SOLUTION
  MPI_CHECK(MPI_Send(&mine, sizeof mine, MPI_BYTE, 0, 0, comm));
  for (int r = 0; mine.rank == 0 && r < ranks; ++r)
    MPI_CHECK(MPI_Recv(&all[r], sizeof mine, MPI_BYTE, r, 0, comm, MPI_STATUS_IGNORE));
  // END SOLUTION
  return all;
}
