// Host loops over several cores. One core copies far more slowly than PCIe carries.
#pragma once

#include <cstddef>
#include <functional>

#include "ranks/split.hpp"

namespace lab {

// The cores that this process may run on, at most 16.
int host_threads();

// Calls `work` on the pieces of 0..n-1 that start at multiples of `grain`, and waits for all.
void parallel_for(std::size_t n, std::size_t grain, const std::function<void(Range)>& work);

// Streaming stores go past the CPU's caches, and do not read the destination first. They suit a
// large destination that nothing reads soon. A CPU that is not x86 makes cached stores for both.
enum class Stores { cached, streaming };

// std::memcpy on all host threads.
void parallel_copy(void* destination, const void* source, std::size_t bytes,
                   Stores stores = Stores::cached);

}  // namespace lab
