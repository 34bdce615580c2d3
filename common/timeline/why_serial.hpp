// Finds what kept a rank's GPU work from overlapping.
#pragma once

#include "timeline/timeline.hpp"

namespace lab::timeline {

struct Cause {
  std::string what;  // with its line; no capital and no full stop
  std::string advice;
};

Cause why_serial(const Events& events);

// A counter or a sum may travel in any way.
Events without_small_copies(Events events);

}  // namespace lab::timeline
