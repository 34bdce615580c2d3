// The emulated GPUs.
#pragma once

#include <bitset>

#include "checks/kernel_memory.hpp"
#include "cuda_runtime_api.h"

namespace emu {

// This host thread's.
int current_device();

const cudaDeviceProp& common_properties();
std::bitset<most_devices> peers_of(int device);

}  // namespace emu
