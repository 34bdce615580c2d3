// One GPU for each rank, and a report that comes in rank order.
#include "get_gpu_info.hpp"

void select_gpu(MPI_Comm comm) {
  int local_rank = 0;
  // TASK 1: Ask MPI for this rank's number among the ranks of its own node, and put it into
  // `local_rank`. Free any communicator that you make. (4 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE

  // TASK 2: Select a GPU by `local_rank`. A node may have fewer GPUs than ranks. (3 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

std::vector<lab::Placement> gather_placements(const lab::Placement& mine, MPI_Comm comm) {
  int ranks = 0;
  MPI_CHECK(MPI_Comm_size(comm, &ranks));
  std::vector<lab::Placement> all(ranks);

  // TASK 3: Collect every rank's `mine` in `all` on rank 0. A Placement is plain bytes. (1 line)
  // BEGIN YOUR CODE

  // END YOUR CODE
  return all;
}
