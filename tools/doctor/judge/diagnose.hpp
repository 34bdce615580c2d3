// From facts to what is wrong.
#pragma once

#include <string>
#include <vector>

#include "facts.hpp"

namespace doctor {

struct Diagnosis {
  bool stops_course;  // else it is a note
  std::string what;
  std::string fix;
};

using Diagnoses = std::vector<Diagnosis>;

// The site file, Slurm, the compilers and MPI.
void diagnose_tools(const Facts& facts, Diagnoses& found);

// The driver, the GPUs, and a program built for them.
void diagnose_gpus(const Facts& facts, Diagnoses& found);

// What the loader gives a built program.
void diagnose_libraries(const Facts& facts, Diagnoses& found);

// For a trial that failed: the known causes that its output gives away, or else its last lines.
std::string explain_trial(const Facts& facts, const std::string& trial);

// Slurm answers, and this is no job.
inline bool is_login_node(const Facts& facts) { return facts.passed("slurm") && !facts.has("job"); }

inline bool wants_emulator(const Facts& facts) { return facts["backend"] == "emulator"; }

}  // namespace doctor
