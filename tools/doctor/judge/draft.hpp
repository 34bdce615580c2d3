// A first site file for a machine.
#pragma once

#include "facts.hpp"

namespace doctor {

std::string draft_site(const Facts& facts);

}  // namespace doctor
