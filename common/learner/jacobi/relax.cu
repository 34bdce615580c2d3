// The stencil. Its cost is its memory traffic, so a thread takes four columns in one load, and
// keeps several rows in registers.
#include <algorithm>
#include <functional>

#include "jacobi/slab.hpp"
#include "jacobi/stencil.hpp"
#include "kernels/block_sum.hpp"

namespace {

constexpr int threads = 256;
constexpr int rows_per_thread = 4;

// `from` and `to` point at the first of the `rows` rows. Asking for only 4 blocks on each
// multiprocessor leaves the compiler the registers for those loads.
__global__ void __launch_bounds__(threads, 4)
    relax_rows(const float* __restrict__ from, float* __restrict__ to, int rows, int cols,
               std::size_t pitch, unsigned blocks_across, bool upwards, double* sum) {
  const unsigned block = upwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const int col = (block % blocks_across * threads + threadIdx.x) * 4;
  const int first = block / blocks_across * rows_per_thread;
  float change = 0;
  if (col < cols) {
    const float* in = from + first * pitch + col;
    float* out = to + first * pitch + col;
    float4 cells[rows_per_thread + 2];  // all loads start before the first is needed
#pragma unroll
    for (int row = 0; row < rows_per_thread + 2; ++row)
      cells[row] = lab::four_at(in - pitch + min(row, rows - first + 1) * pitch);
#pragma unroll
    for (int row = 0; row < rows_per_thread; ++row, in += pitch, out += pitch) {
      if (first + row >= rows) break;
      change += lab::relax_four(cells[row], cells[row + 1], cells[row + 2], in, out, col, cols);
    }
  }
  lab::add_over_block<threads>(change, sum);
}

// A row of blocks for each edge row.
__global__ void relax_edge_rows(Slab slab, const float* from, float* to, double* sum) {
  const int col = 4 * (blockIdx.x * threads + threadIdx.x);
  float change = 0;
  if (col < slab.cols) {
    const std::size_t at = (blockIdx.y == 0 ? 1 : slab.rows) * slab.pitch + col;
    const float* in = from + at;
    change = lab::relax_four(lab::four_at(in - slab.pitch), lab::four_at(in),
                             lab::four_at(in + slab.pitch), in, to + at, col, slab.cols);
  }
  lab::add_over_block<threads>(change, sum);
}

}  // namespace

void relax(const Slab& slab, const float* from, float* to, int first, int last, double* sum,
           cudaStream_t stream) {
  if (last < first) return;
  const int rows = last - first + 1;
  const std::size_t start = first * slab.pitch;
  const std::size_t across = lab::groups_for(slab.cols, 4 * threads);

  // The two fields take turns, so every other step goes from the bottom up. Each step then starts
  // on the rows that the step before wrote last, which are still in the L2 cache.
  const bool upwards = std::less<>()(to, from);
  relax_rows<<<across * lab::groups_for(rows, rows_per_thread), threads, 0, stream>>>(
      from + start, to + start, rows, slab.cols, slab.pitch, across, upwards, sum);
  CUDA_CHECK(cudaGetLastError());
}

void relax_edges(const Slab& slab, const float* from, float* to, double* sum, cudaStream_t stream) {
  const dim3 blocks(lab::groups_for(slab.cols, 4 * threads), std::min(slab.rows, 2));
  relax_edge_rows<<<blocks, threads, 0, stream>>>(slab, from, to, sum);
  CUDA_CHECK(cudaGetLastError());
}
