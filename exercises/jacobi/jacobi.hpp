// What the driver calls in jacobi.cu. All ranks of a slab's communicator call each function
// together. The types, `relax` and `relax_edges` are in common/learner/jacobi/slab.hpp.
#pragma once

#include "jacobi/slab.hpp"

// Fills the halos of `field`, after the work that is in `stream` and before any that is put there
// later.
void exchange(const Slab& slab, float* field, cudaStream_t stream);

// The driver destroys it.
cudaStream_t create_edge_stream();

// Starts one step, which fills the halos of `to` as well. The step before may still be running.
void step(const Slab& slab, const Lanes& lanes, const float* from, float* to, double* sum);

// Makes steps until a norm is at most the tolerance, and perhaps one more, but no more than
// `most_steps`. Returns how many it made. The driver waits for the GPU afterwards.
int solve(const Slab& slab, const Lanes& lanes, const Iteration& run);
