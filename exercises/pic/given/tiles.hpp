// The order into which the particles are sorted: by tiles of 16 x 16 cells between two planes.
#pragma once

#include "footprint.hpp"

constexpr int steps_between_sorts = 10;
constexpr int tile_side = 16;

__host__ __device__ inline int count_tiles(const Slab& slab) {
  return slab.plane() / (tile_side * tile_side) * slab.planes;
}

// The sort's key. Within a tile, a bin holds particles that touch the same few rows of the grid, so
// that a warp's loads share cache lines: they have rings of about one size, lie in one half of a
// row, and will be between the same planes halfway to the next sort.
constexpr int ring_sizes = 4;
constexpr int tile_bins = 3 * ring_sizes * 2 * tile_side;

__host__ __device__ inline int bin_of(const Slab& slab, const Particle& p) {
  const auto x = static_cast<int>(p.x);
  const auto y = static_cast<int>(p.y);
  const auto z = static_cast<int>(p.z);
  const int tile =
      ((z - slab.first) * slab.ny + y) / tile_side * (slab.nx / tile_side) + x / tile_side;
  const float later = p.z - static_cast<float>(z) + p.speed * steps_between_sorts / 2;
  const int heading = later < 0 ? 0 : later < 1 ? 1 : 2;
  const auto ring = static_cast<int>(fminf(p.radius / largest_radius * ring_sizes, ring_sizes - 1));
  const int half_row = y % tile_side * 2 + x % tile_side / (tile_side / 2);
  return tile * tile_bins + (heading * ring_sizes + ring) * 2 * tile_side + half_row;
}

// The nodes round a tile, numbered from 0 to size - 1. The margin leaves room for the rings, and
// for most particles to move until the next sort.
//
// The nodes are stored in cubes of 2 x 2 x 2, so a node's number modulo 8 depends only on its
// colour.
class Window {
 public:
  static constexpr int margin = 4;  // before the tile, and even. After it there are 6 nodes
  static constexpr int side = 26;
  static constexpr int planes = 4;
  static constexpr int size = side * side * planes;

  __host__ __device__ Window(const Slab& slab, int tile) : slab_(slab) {
    const int row = tile / (slab.nx / tile_side) * tile_side;
    corner_ = {tile % (slab.nx / tile_side) * tile_side - margin, row % slab.ny - margin,
               row / slab.ny - 1};
  }

  __host__ __device__ bool holds(Node node) const {
    const auto within = [](int at, unsigned length) { return static_cast<unsigned>(at) < length; };
    return within(node.x - corner_.x, side) && within(node.y - corner_.y, side) &&
           within(node.z - corner_.z, planes);
  }

  // Says whether it holds all 32 nodes of the particle.
  __host__ __device__ bool holds(const Particle& p) const {
    // NOLINTBEGIN(readability-implicit-bool-conversion): & needs no branches, unlike &&
    const auto within = [](float at, float reach, int first, int length) {
      return (at - reach >= static_cast<float>(first)) &
             (at + reach < static_cast<float>(first + length - 1));
    };
    return within(p.x, p.radius, corner_.x, side) & within(p.y, p.radius, corner_.y, side) &
           within(p.z, 0, corner_.z + slab_.first, planes);
    // NOLINTEND(readability-implicit-bool-conversion)
  }

  // A particle that crosses an edge of the periodic grid comes back at the opposite edge, though it
  // is still beside its tile. This is the same window, with its corner on that particle's side.
  __host__ __device__ Window seen_from(const Particle& p) const {
    if (holds(p)) return *this;
    const auto jump = [](float at, int first, int length, int period) {
      if (at < static_cast<float>(first)) return -period;
      return at >= static_cast<float>(first + length - 1) ? period : 0;
    };
    Window same = *this;
    same.corner_.x += jump(p.x, corner_.x, side, slab_.nx);
    same.corner_.y += jump(p.y, corner_.y, side, slab_.ny);
    same.corner_.z += jump(p.z, corner_.z + slab_.first, planes, slab_.all_planes);
    return same;
  }

  __host__ __device__ int index(Node node) const {
    return start_of_plane(node.z) + start_of_row(node.y) + column(node.x);
  }

  // array[step * index(node)], in fewer instructions: nodes share the work for a plane or a row.
  template <int step = 1, class T>
  __host__ __device__ T& at(T* array, Node node) const {
    constexpr int bytes = step * sizeof(T);
    char* const plane = reinterpret_cast<char*>(array) + start_of_plane<bytes>(node.z);
    char* const row = plane + start_of_row<bytes>(node.y);
    return *reinterpret_cast<T*>(row + column<bytes>(node.x));
  }

  // The reverse. The window of a rank's first or last plane has nodes that are not in its slab.
  __host__ __device__ Node node(int index) const {
    const unsigned cube = index / 8U;
    const auto along = [&](unsigned cubes, int bit) {
      return static_cast<int>(2 * cubes) + (index >> bit & 1);
    };
    return {corner_.x + along(cube % across, 0), corner_.y + along(cube / across % across, 1),
            corner_.z + along(cube / (across * across), 2)};
  }

 private:
  static constexpr int across = side / 2;  // cubes

  // The three parts of an index, times `unit`.
  template <int unit = 1>
  __host__ __device__ static int column(int x) {
    return (x >> 1) * (8 * unit) + (x & 1) * unit;
  }
  template <int unit = 1>
  __host__ __device__ static int start_of_row(int y) {
    return (y >> 1) * (8 * across * unit) + (y & 1) * (2 * unit);
  }
  template <int unit = 1>
  __host__ __device__ int start_of_plane(int z) const {
    const int up = z - corner_.z;
    return (up >> 1) * (8 * across * across * unit) + (up & 1) * (4 * unit) -
           (corner_.x + corner_.y * across) * (4 * unit);
  }

  Slab slab_;
  Node corner_;
};

// Asks for a particle early, so that it is in the L2 cache when a thread comes to read it.
__device__ inline void prefetch([[maybe_unused]] const Particle* p) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(p));
#endif
}
