// Prints how many ranks MPI has connected. With an argument, it prints the library's version and
// does not start MPI.
#include <mpi.h>

#include <array>
#include <cstdio>

int main(int argc, char** argv) {
  if (argc > 1) {
    std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> version{};
    int length = 0;
    MPI_Get_library_version(version.data(), &length);
    std::puts(version.data());
    return 0;
  }
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) std::printf("connected %d\n", ranks);
  return MPI_Finalize();
}
