// The build, the harness and the emulator under a second MPI.
#include "support/mpich.hpp"

TEST_CASE("MPICH builds and runs, and another MPI's launcher is caught", "[mpich]") {
  NEED_BOTH_MPIS();
  const std::string drill = built_with_mpich("tests/drill/drill");
  const std::string ranks = built_with_mpich("emulator/tests/conformance/ranks");

  const std::string check =
      " MPICXX=mpicxx.mpich timeout 60 slurm/launch.sh 3 " + drill + " --check";
  const Outcome pass = shell(check);
  CHECK(pass.status == 0);
  CHECK_THAT(pass.output, ContainsSubstring("drill (emulator, 3 ranks)\n  correct    PASS"));

  for (const char* settings : {"DRILL=wrong", "DRILL=mpi DRILL_RANK=1", "DRILL=crash DRILL_RANK=2",
                               "DRILL=skip DRILL_RANK=1"}) {
    const Outcome failure = shell(settings + check);
    INFO(failure.output);
    CHECK(failure.status != 0);
    CHECK(failure.count("correct    FAIL") == 1);
  }

  CHECK_THAT(shell("DRILL=mpi DRILL_RANK=1" + check).prose(),
             ContainsSubstring("MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD) failed"));

  CHECK(shell("MPICXX=mpicxx.mpich timeout 60 slurm/launch.sh 3 " + ranks).output ==
        read_file("emulator/tests/conformance/ranks.txt"));

  const Outcome mixed = shell("MPIEXEC=mpiexec.openmpi" + check);
  CHECK(mixed.status == 3);
  CHECK_THAT(mixed.output, ContainsSubstring("3 ranks were started, but MPI connected 1"));

  // Without `make`, whose launcher says how many ranks there should be.
  const Outcome by_hand = shell("mpiexec.mpich -n 3 " + built("solutions/hello/hello"));
  CHECK(by_hand.status != 0);
  CHECK_THAT(by_hand.prose(), ContainsSubstring("3 ranks were started, but MPI connected 1") &&
                                  ContainsSubstring("that MPI's own mpiexec") &&
                                  !ContainsSubstring("Hello"));
}
