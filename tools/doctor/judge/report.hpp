// What doctor prints.
#pragma once

#include "diagnose.hpp"

namespace doctor {

// The machine, a row for each part.
std::string describe(const Facts& facts);

// Problems first, then notes, then a count.
std::string describe(const Diagnoses& found);

bool any_stops_course(const Diagnoses& found);

}  // namespace doctor
