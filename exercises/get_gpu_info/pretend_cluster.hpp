// Lets one machine stand in for several nodes and GPUs.
#pragma once

#include <optional>

struct PretendNode {
  int number;
  int gpus;
};

// Calls select_gpu and returns the device that it selected, if any. On a pretend node, MPI and
// CUDA answer as that node would, and no real GPU is touched.
std::optional<int> watch_select_gpu(std::optional<PretendNode> node);
