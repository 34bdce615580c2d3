// The halos of a rank that is its own neighbour, and the host's work between two batches.
#include <algorithm>
#include <cmath>

#include "graphs.hpp"

namespace {

constexpr int threads = 256;

__global__ void copy_edges(Edges edges, int cols) {
  const int col = blockIdx.x * threads + threadIdx.x;
  if (col >= cols) return;
  const float top = edges.top[col];
  const float bottom = edges.bottom[col];
  edges.halo_below[col] = top;
  edges.halo_above[col] = bottom;
}

}  // namespace

void fill_halos(const Slab& slab, float* field, cudaStream_t stream) {
  copy_edges<<<lab::groups_for(slab.cols, threads), threads, 0, stream>>>(slab.edges_of(field),
                                                                          slab.cols);
  CUDA_CHECK(cudaGetLastError());
}

Batch next_batch(const Iteration& run, int done, int batch_steps) {
  return {{run.fields[done % 2], run.fields[1 - done % 2]},
          std::min(batch_steps, run.most_steps - done),
          run.sums,
          run.host_sum};
}

bool finish_batch(const Iteration& run, int done, const Batch& batch, cudaStream_t stream) {
  CUDA_CHECK(cudaStreamSynchronize(stream));
  bool converged = false;
  for (int step = 0; step < batch.steps; ++step) {
    run.norms[done + step] = std::sqrt(batch.host_sums[step]);
    converged = converged || run.norms[done + step] <= run.tolerance;
  }
  return converged;
}
