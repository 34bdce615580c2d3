// Preloaded, it crashes rank 1 inside MPI's start, once for each file in the folder $CRASHES.
#include <dlfcn.h>
#include <mpi.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own names
int PMPI_Init_thread(int* argc, char*** argv, int wanted, int* given) {
  const auto real = reinterpret_cast<decltype(&PMPI_Init_thread)>(dlsym(RTLD_NEXT, __func__));
  const int status = real(argc, argv, wanted, given);
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 1) return status;
  for (const auto& file : std::filesystem::directory_iterator(std::getenv("CRASHES"))) {
    std::filesystem::remove(file);
    std::raise(SIGSEGV);
  }
  return status;
}
