// The build, the harness and the emulator under a second MPI.
#include "support/catch.hpp"
#include "support/shell.hpp"

TEST_CASE("MPICH builds and runs, and another MPI's launcher is caught", "[mpich]") {
  if (shell("command -v mpicxx.mpich && command -v mpiexec.openmpi").status != 0) {
    SKIP("Debian's MPICH and Open MPI are not both installed");
  }
  const std::string folder = built("mpich");
  const std::string drill = folder + "/emulator/tests/drill/drill";
  const std::string ranks = folder + "/emulator/tests/conformance/ranks";
  const Outcome build = shell(
      "make -j2 -f common/make/build.mk BACKEND=emulator MPICXX=mpicxx.mpich CXXFLAGS=-O0 BUILD=" +
      folder + " " + drill + " " + ranks);
  INFO(build.output);
  REQUIRE(build.status == 0);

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

  CHECK(shell("MPICXX=mpicxx.mpich timeout 60 slurm/launch.sh 3 " + ranks).output ==
        read_file("tests/conformance/ranks.txt"));

  const Outcome mixed = shell("MPIEXEC=mpiexec.openmpi" + check);
  CHECK(mixed.status == 3);
  CHECK_THAT(mixed.output, ContainsSubstring("3 ranks were started, but MPI connected 1"));
}
