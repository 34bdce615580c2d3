// Mistakes in a job script that Slurm rejects, or silently ignores.
#pragma once

#include "diagnose.hpp"

namespace doctor {

void diagnose_script(const std::string& name, const std::string& text, Diagnoses& found);

}  // namespace doctor
