// What the driver calls in get_gpu_info.cu. All ranks of `comm` call each function.
#pragma once

#include <vector>

#include "device/placement.hpp"
#include "lab.hpp"

// Selects a GPU for this rank, so that the ranks of a node spread evenly over the node's GPUs.
void select_gpu(MPI_Comm comm);

// On rank 0, returns every rank's `mine` in rank order. What the others return is not used.
std::vector<lab::Placement> gather_placements(const lab::Placement& mine, MPI_Comm comm);
