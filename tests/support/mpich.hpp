// Programs built with a second MPI.
#pragma once

#include "support/catch.hpp"
#include "support/shell.hpp"

#define NEED_BOTH_MPIS()                                                          \
  if (shell("command -v mpicxx.mpich && command -v mpiexec.openmpi").status != 0) \
  SKIP("Debian's MPICH and Open MPI are not both installed")

inline std::string built_with_mpich(const std::string& program) {
  std::string path = built("mpich/emulator/" + program);
  // Test files run side by side.
  const Outcome build = shell(
      "flock " + built("mpich.lock") +
      " make -j2 -f common/make/build.mk BACKEND=emulator MPICXX=mpicxx.mpich CXXFLAGS=-O0 BUILD=" +
      built("mpich") + " " + path);
  INFO(build.output);
  REQUIRE(build.status == 0);
  return path;
}
