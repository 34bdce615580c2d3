// A copy of the tree, with what is already built, and with fresh starters and no site, whatever a
// learner did to the real one.
#pragma once

#include "support/machine.hpp"

class Checkout : public Scratch {
 public:
  Checkout() {
    const std::string script = "set -e; to=" + quote(*this / "") +
                               " built=" + quote(built("", ".")) +
                               " gpu=" + (has_nvcc() ? "gpu" : "") + R"sh(
      cp -a Makefile LICENSE job.sbatch base common docs emulator exercises solutions slurm tools "$to"
      mkdir -p "$to/build" "$to/.lab" "$built/host"
      tar -b 512 -C "$built" -c --exclude answers --exclude tests --exclude tidy --exclude mpich \
        --exclude '*.job.*' --exclude '*.gch' --format=posix emulator host $gpu | tar -b 512 -C "$to/build" -x
      for one in env nvcc; do [ ! -d .lab/$one ] || ln -s "$PWD/.lab/$one" "$to/.lab"; done
      for starter in "$built"/emulator/starters/*.cu; do
        cp "$starter" "$to/exercises/$(basename "$starter" .cu)"
      done
      cd "$to"
      rm -rf */*/*.o[0-9]* */*/*-sweep.* */*/*.[0-9]*/
      sed -i '/# from the site file$/d' job.sbatch slurm/*.sbatch */*/job.sbatch)sh";
    const Outcome outcome = ::shell(script);
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
  }

  // The back end `gpu` then works without one, and forgives a missing wait for a kernel.
  void stand_in_for_gpu() const {
    const Outcome outcome =
        shell("unset BUILD; " + quote(std::filesystem::absolute("tests/mocks/forgiving_gpu.sh")));
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
  }

  Outcome make(const std::string& words, const std::string& variables = "") const {
    return shell("unset BUILD LAB_SITE_LOADED; " + variables + " make " + words);
  }
};
