#include "runtime/status/world.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/text/format.hpp"
#include "runtime/causes/causes.hpp"
#include "runtime/status/whereabouts.hpp"
#include "status/check.hpp"
#include "status/failure.hpp"

namespace lab {
namespace {

// Returning hands the status to MPI_CHECK, which knows the line.
// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void on_mpi_error(MPI_Comm* /*comm*/, int* status, ...) {
  if (inside_checked_call()) return;
  const std::string subject = "An MPI call without MPI_CHECK, " + whereabouts() + ",";
  check_mpi(*status, Call{subject.c_str(), {}});
}

// The answer has not run yet, so it is not to blame. causes.inc knows these words.
void on_crash_at_start(int /*signal*/) {
  constexpr std::string_view words = "MPI crashed while it started.\n";
  [[maybe_unused]] const auto ignored = write(STDERR_FILENO, words.data(), words.size());
  _exit(exit_status(Fault::machine));
}

void start_mpi(int& argc, char**& argv) {
  struct sigaction own {};
  struct sigaction before {};
  own.sa_handler = on_crash_at_start;
  sigaction(SIGSEGV, &own, &before);
  int provided = 0;
  MPI_CHECK(MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided));
  sigaction(SIGSEGV, &before, nullptr);
}

// The first of these variables that is set, as a number.
int launchers_number(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return std::atoi(value);
  }
  return 0;
}

// The launcher of another MPI starts copies that each believe they are alone.
void require_launched_ranks() {
  // An mpiexec in a job is itself started by srun, so it comes first. A shell from `srun --pty`
  // has the variables of a step, but what is typed there is one process.
  int started = launchers_number({"LAB_RANKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  if (started == 0 && std::getenv("SLURM_PTY_PORT") == nullptr)
    started = launchers_number({"SLURM_STEP_NUM_TASKS"});
  if (identity.size > 1 || started <= 1) return;

  // The first copy's exit makes most launchers end the others before they repeat it.
  if (launchers_number({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) > 0)
    std::this_thread::sleep_for(std::chrono::seconds(2));
  fail({Fault::machine,
        format("%d ranks were started, but MPI connected 1: each is a lone copy of rank 0.",
               started),
        cause("wrong-launcher")});
}

}  // namespace

World::World(int& argc, char**& argv) {
  start_mpi(argc, argv);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_CHECK(MPI_Comm_create_errhandler(on_mpi_error, &handler));
  MPI_CHECK(MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler));
  MPI_CHECK(MPI_Comm_set_errhandler(MPI_COMM_SELF, handler));
  MPI_CHECK(MPI_Errhandler_free(&handler));

  MPI_CHECK(MPI_Comm_rank(MPI_COMM_WORLD, &identity.rank));
  MPI_CHECK(MPI_Comm_size(MPI_COMM_WORLD, &identity.size));
  MPI_CHECK(MPI_Comm_dup(MPI_COMM_WORLD, &identity.library));
  MPI_CHECK(MPI_Comm_split_type(identity.library, MPI_COMM_TYPE_SHARED, identity.rank,
                                MPI_INFO_NULL, &identity.node));
  identity.thread = std::this_thread::get_id();
  require_launched_ranks();
}

World::~World() {
  identity.thread = {};
  MPI_CHECK(MPI_Comm_free(&identity.node));
  MPI_CHECK(MPI_Comm_free(&identity.library));
  MPI_CHECK(MPI_Finalize());
}

}  // namespace lab
