// One particle, and one rank's grid. The CPU version and your kernels share this code.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>

// Charge is counted in whole units, so a sum is exact in any order. A particle has about this many.
constexpr int mean_charge = 1 << 16;

constexpr float largest_radius = 4;
constexpr float thermal_speed = 0.04F;
constexpr float fastest = 3 * thermal_speed;
constexpr float drift_per_field = 5;  // the time step over B

struct alignas(16) Particle {
  float x, y;    // the centre of its ring, in cells
  float z;       // round the torus, in planes
  float speed;   // along the field line, in planes a step
  float radius;  // of the ring, in cells
  int charge;    // 0 makes it a hole: a place that a particle has left, until the next sort
  std::uint64_t id;
};

// z counts from the rank's first plane. x and y may lie a little outside the plane.
struct Node {
  int x, y, z;
};

template <class T>
__host__ __device__ T wrapped(T at, int length) {
  if (at < 0) at += length;
  return at >= length ? at - length : at;
}

// The way by which a particle leaves its rank. The first two serve as indices.
enum Way { down, up, stays };

// One rank's part of the torus. Its grids have one plane more, which is the next rank's first.
struct Slab {
  int nx, ny;
  int all_planes;
  int first;
  int planes;

  __host__ __device__ int plane() const { return nx * ny; }
  __host__ __device__ int nodes() const { return plane() * (planes + 1); }

  // Says whether the grids have this node's plane. A single rank has the whole torus.
  __host__ __device__ bool has(Node node) const {
    return planes == all_planes || (node.z >= 0 && node.z <= planes);
  }

  // A plane is periodic in x and y. The whole torus is periodic in z too.
  __host__ __device__ int index(Node node) const {
    const int z = planes == all_planes ? wrapped(node.z, planes) : node.z;
    return (z * ny + wrapped(node.y, ny)) * nx + wrapped(node.x, nx);
  }

  __host__ __device__ Way way_of(const Particle& p) const {
    const int plane = static_cast<int>(p.z) - first;
    if (plane >= 0 && plane < planes) return stays;
    return p.speed < 0 ? down : up;
  }
};

// The electric field at a node. It is padded to 16 bytes, which a GPU loads at once.
struct alignas(16) Field {
  float x, y, z, unused;

  __host__ __device__ void add(Field e, int share) {
    const auto weight = static_cast<float>(share);
    x += weight * e.x;
    y += weight * e.y;
    z += weight * e.z;
  }

  __host__ __device__ Field operator+(Field e) const { return {x + e.x, y + e.y, z + e.z, 0}; }
};

// The particle one step later. `force` is what force_on returns.
__host__ __device__ inline Particle advanced(const Slab& slab, Particle p, Field force) {
  const float per_charge = 1 / static_cast<float>(p.charge);
  const float across = p.x * (1 / static_cast<float>(slab.nx));
  const float twist = 8 * across * (1 - across);  // of the field line, in cells a plane
  p.speed += thermal_speed * thermal_speed * force.z * per_charge;
  p.speed = fminf(fmaxf(p.speed, -fastest), fastest);
  p.x = wrapped(p.x + drift_per_field * force.y * per_charge, slab.nx);
  p.y = wrapped(p.y + (twist * p.speed - drift_per_field * force.x * per_charge), slab.ny);
  p.z = wrapped(p.z + p.speed, slab.all_planes);
  return p;
}

// Stores the 16 bytes that `advanced` changes, which is half of a particle.
__host__ __device__ inline void store_motion(Particle& to, const Particle& from) {
  to.x = from.x;
  to.y = from.y;
  to.z = from.z;
  to.speed = from.speed;
}
