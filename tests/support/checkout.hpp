// A copy of the tree, with what is already built, and with fresh starters whatever a learner did to
// the real ones.
#pragma once

#include "support/machine.hpp"

class Checkout : public Scratch {
 public:
  Checkout() {
    std::string script = "to=" + quote(*this / "") +
                         "; cp -a Makefile common exercises solutions slurm tools \"$to\"" +
                         " && mkdir \"$to/build\" && tar -C " + built("", ".") +
                         " -c --exclude answers --exclude tests --exclude tidy --exclude mpich "
                         "--format=posix emulator" +
                         (has_nvcc() ? " gpu" : "") + " | tar -C \"$to/build\" -x" +
                         " && { [ ! -d .lab/env ] || { mkdir \"$to/.lab\" && ln -s "
                         "\"$PWD/.lab/env\" \"$to/.lab\"; }; }";
    for (const std::string& name : course()) {
      script += " && cp " + built("starters/" + name + ".cu") += " \"$to/exercises/" + name + "\"";
    }
    REQUIRE(::shell(script).status == 0);
  }

  Outcome make(const std::string& words, const std::string& variables = "") const {
    return shell("unset BUILD; " + variables + " make " + words);
  }
};
