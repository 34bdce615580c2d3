// The field solve on the GPU.
#include "gpu.hpp"

namespace gpu {

// A block for each tile.
template <class Work>
__global__ void solve_nodes(Work work) {
  const int x = blockIdx.x * tile_side + threadIdx.x;
  const int y = blockIdx.y * tile_side + threadIdx.y;
  work(Node{x, y, static_cast<int>(blockIdx.z)});
}

// A block makes all sweeps for a square part of a plane, in shared memory. Each sweep spoils one
// more ring of nodes from the edge inwards, so the block's patch has a margin of one for each.
constexpr int part = 32;
constexpr int patch = part + 2 * Equation::sweeps;
constexpr int rows_each = 12;

__global__ void solve_patches(Slab slab, Equation equation, float* phi) {
  __shared__ float values[2][patch][patch];
  const int x = threadIdx.x;
  const int first = threadIdx.y * rows_each;
  const int left = max(x - 1, 0);
  const int right = min(x + 1, patch - 1);
  const int plane_x = blockIdx.x * part + x - Equation::sweeps;
  const int plane_y = blockIdx.y * part + first - Equation::sweeps;
  const auto index = [&](int row) {
    const int y = wrapped(wrapped(plane_y + row, slab.ny), slab.ny);  // a plane may be small
    return (blockIdx.z * slab.ny + y) * slab.nx + (plane_x + slab.nx) % slab.nx;
  };

  float sources[rows_each];
  for (int row = 0; row < rows_each; ++row)
    values[0][first + row][x] = sources[row] = equation.source(index(row));
  for (int sweep = 0; sweep < Equation::sweeps; ++sweep) {
    __syncthreads();
    const auto& old = values[sweep % 2];
    for (int row = 0; row < rows_each; ++row) {
      const int y = first + row;
      const float round =
          old[y][left] + old[y][right] + old[max(y - 1, 0)][x] + old[min(y + 1, patch - 1)][x];
      values[1 - sweep % 2][y][x] = Equation::swept(sources[row], round);
    }
  }

  const auto is_own = [](int in_patch) {
    return in_patch >= Equation::sweeps && in_patch < Equation::sweeps + part;
  };
  for (int row = 0; row < rows_each; ++row) {
    if (is_own(x) && is_own(first + row) && plane_x < slab.nx && plane_y + row < slab.ny)
      phi[index(row)] = values[Equation::sweeps % 2][first + row][x];
  }
}

struct Device {
  const Ring& ring;
  Field* sending;
  Field* receiving;

  template <class Work>
  void for_each(const Slab& slab, Work work) const {
    const dim3 tiles(slab.nx / tile_side, slab.ny / tile_side, slab.planes);
    solve_nodes<<<tiles, dim3(tile_side, tile_side)>>>(work);
    CUDA_CHECK(cudaGetLastError());
  }

  static void sweep(const Slab& slab, const Equation& equation, float* phi, float* /*next*/) {
    const dim3 parts(lab::groups_for(slab.nx, part), lab::groups_for(slab.ny, part), slab.planes);
    solve_patches<<<parts, dim3(patch, patch / rows_each)>>>(slab, equation, phi);
    CUDA_CHECK(cudaGetLastError());
  }

  void pass(const void* out, Way way, void* in, std::size_t bytes) const {
    if (ring.ranks == 1) {
      CUDA_CHECK(cudaMemcpy(in, out, bytes, cudaMemcpyDeviceToDevice));
      return;
    }
    CUDA_CHECK(cudaMemcpy(sending, out, bytes, cudaMemcpyDeviceToHost));
    cpu::pass(ring, sending, way, receiving, bytes);
    CUDA_CHECK(cudaMemcpy(in, receiving, bytes, cudaMemcpyHostToDevice));
  }
};

void solve(const Slab& slab, const Ring& ring, int per_cell, const Grids& grids, Field* staging) {
  solve_field(Device{ring, staging, staging + slab.plane()}, slab, per_cell, grids);
}

}  // namespace gpu
