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
      copy_built() (
        cd "$built" && find emulator host $gpu \( -name answers -o -name tests -o -name tidy -o -name mpich \
          -o -name '*.job.*' -o -name '*.gch' -o -name programs \) -prune -o ! -type d $1 -print0 |
          xargs -0r cp -a $2 --parents -t "$to/build"
      )
      # The large files are objects and programs. A build replaces those and never writes into them.
      copy_built '! -size +32k'
      copy_built '-size +32k' --link 2>/dev/null || copy_built '-size +32k' --remove-destination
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
