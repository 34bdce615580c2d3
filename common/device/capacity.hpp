// Refusing a size that cannot fit, before anything is allocated. All ranks call these, each with
// its own need in bytes.
#pragma once

namespace lab {

// Adds up the ranks on a node.
void require_host_memory(double bytes);

// Adds up the ranks on a GPU. Call it after bind_to_gpu.
void require_device_memory(double bytes);

}  // namespace lab
