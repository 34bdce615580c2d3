// The counting sort on the GPU.
#include <numeric>
#include <vector>

#include "gpu.hpp"

namespace gpu {

constexpr int warp = 32;
constexpr unsigned all_lanes = ~0U;
constexpr int nowhere = -1;  // for a hole, and for a thread past the last particle

__device__ int bin_at(const Slab& slab, const Particles& particles, int i) {
  if (i >= particles.count) return nowhere;
  const Particle p = particles.data[i];
  return p.charge == 0 ? nowhere : bin_of(slab, p);
}

// The lanes of this warp that have the same bin. A GPU before generation 7 cannot tell, so there
// each lane counts alone.
__device__ unsigned lanes_with([[maybe_unused]] int bin) {
#if __CUDA_ARCH__ >= 700
  return __match_any_sync(all_lanes, bin);
#else
  return 1U << threadIdx.x % warp;
#endif
}

// The whole warp calls it. It gives each thread the next free place of its bin. Neighbours often
// have the same bin, and then one atomic serves them all.
__device__ int take_place(int* bins, int bin) {
  const int lane = threadIdx.x % warp;
  const unsigned alike = lanes_with(bin);
  const int leader = __ffs(alike) - 1;
  const int first = lane == leader && bin != nowhere ? atomicAdd(&bins[bin], __popc(alike)) : 0;
  return __shfl_sync(all_lanes, first, leader) + __popc(alike & ((1U << lane) - 1));
}

__global__ void sort_count(Slab slab, Particles particles, int* bins) {
  const int bin = bin_at(slab, particles, blockIdx.x * blockDim.x + threadIdx.x);
  const unsigned alike = lanes_with(bin);
  const bool leads = __ffs(alike) - 1 == static_cast<int>(threadIdx.x % warp);
  if (leads && bin != nowhere) atomicAdd(&bins[bin], __popc(alike));
}

// A warp turns each bin's count into its start within the tile, and notes the tile's count.
__global__ void sort_scan(SortSpace space) {
  static_assert(tile_bins % warp == 0);
  int* const bins = space.bins + blockIdx.x * tile_bins;
  int before = 0;
  for (int bin = threadIdx.x; bin < tile_bins; bin += warp) {
    const int count = bins[bin];
    int sum = count;
    for (unsigned distance = 1; distance < warp; distance *= 2) {
      const int other = __shfl_up_sync(all_lanes, sum, distance);
      if (threadIdx.x >= distance) sum += other;
    }
    bins[bin] = before + sum - count;
    before += __shfl_sync(all_lanes, sum, warp - 1);
  }
  if (threadIdx.x == 0) space.tile_starts[blockIdx.x] = before;
}

// A thread stores at most 16 bytes at once, so two neighbours store each particle together. The
// memory then gets whole sectors of 32 bytes.
__global__ void sort_move(Slab slab, Particles particles, SortSpace space) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % warp;
  const int bin = bin_at(slab, particles, i);
  const int in_tile = take_place(space.bins, bin);
  const int place = bin == nowhere ? nowhere : space.tile_starts[bin / tile_bins] + in_tile;
  const auto* const halves = reinterpret_cast<const int4*>(particles.data + (i - lane));
  for (int half = lane; half < 2 * warp; half += warp) {
    const int to = __shfl_sync(all_lanes, place, half / 2);
    if (to != nowhere) reinterpret_cast<int4*>(space.spare + to)[half % 2] = halves[half];
  }
}

int sort(const Slab& slab, const Particles& particles, const SortSpace& space) {
  const int tiles = count_tiles(slab);
  const std::size_t blocks = lab::groups_for(particles.count, 256);
  CUDA_CHECK(cudaMemset(space.bins, 0, sizeof(int) * tiles * tile_bins));
  sort_count<<<blocks, 256>>>(slab, particles, space.bins);
  sort_scan<<<tiles, warp>>>(space);

  // There are only some thousand tiles, so the host adds those up.
  std::vector<int> starts(tiles + 1);
  CUDA_CHECK(
      cudaMemcpy(&starts[1], space.tile_starts, sizeof(int) * tiles, cudaMemcpyDeviceToHost));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  CUDA_CHECK(cudaMemcpy(space.tile_starts, starts.data(), sizeof(int) * starts.size(),
                        cudaMemcpyHostToDevice));
  sort_move<<<blocks, 256>>>(slab, particles, space);
  CUDA_CHECK(cudaGetLastError());
  return starts.back();
}

}  // namespace gpu
