// What the driver calls in graphs.cu, and what it gives you. There is one rank, so the slab is the
// whole field. The types, `relax` and `relax_edges` are in common/learner/jacobi/.
#pragma once

#include "jacobi/batch.hpp"

// Given, in given/batches.cu. It launches a kernel that copies each edge row of `field` into the
// opposite halo, since the rank is its own neighbour.
void fill_halos(const Slab& slab, float* field, cudaStream_t stream);

// Given. The batch that comes after `done` steps: `batch_steps` of them, or as many as are left.
// Its sums are always in the same place.
Batch next_batch(const Iteration& run, int done, int batch_steps);

// Given. It waits for `stream` and notes the batch's norms. Returns whether one is small enough.
bool finish_batch(const Iteration& run, int done, const Batch& batch, cudaStream_t stream);

// Starts one step. It comes after all work that is in `lanes.interior`, and before all that is put
// there later.
void step(const Slab& slab, const Lanes& lanes, const float* from, float* to, double* sum);

// The same for a batch, which also fetches its sums.
void enqueue(const Slab& slab, const Lanes& lanes, const Batch& batch);

// A graph of what `enqueue` would start. The caller destroys it.
cudaGraph_t capture(const Slab& slab, const Lanes& lanes, const Batch& batch);

// Makes batches until a norm is at most the tolerance, or `run.most_steps` are made. Returns the
// steps that it made.
int solve(const Slab& slab, const Lanes& lanes, const Iteration& run, int batch_steps);
