// The 32 nodes that a particle touches, and its share at each.
//
// A node has one of 8 colours: the three bits of a colour say whether x, y and z are odd. So the 8
// corners of a cell all differ in colour. The nodes are visited one colour after another.
#pragma once

#include <cstdlib>

#include "physics.hpp"

// A coordinate lies between an even node and an odd one. `odd` says which of them is node 0.
class Between {
 public:
  __host__ __device__ Between(float at, int odd)
      : fixed_(static_cast<int>(at * 4096)),
        odd_(odd),
        weight_(distance_to_even(fixed_ + (1 - odd) * 4096)) {}

  __host__ __device__ int node(int which) const {
    const int odd = odd_ ^ which;
    return ((fixed_ + (1 - odd) * 4096) >> 13) * 2 | odd;
  }

  // The nearer node gets more, and the two shares add up to `whole`. A tie goes to the even node,
  // so a node's share does not depend on `odd`.
  __host__ __device__ int share(int which, int whole) const {
    const int first = (whole * weight_ + (2048 - odd_)) >> 12;
    return which == 0 ? first : whole - first;
  }

 private:
  // An even node lies at each multiple of 8192. So the last 13 bits, read with a sign, are the way
  // from the nearest one.
  __host__ __device__ static int distance_to_even(int fixed) {
    return abs(static_cast<int>(static_cast<unsigned>(fixed) << 19) >> 19);
  }

  int fixed_;  // the coordinate, in 4096ths of a cell
  int odd_;
  int weight_;  // of node 0, which is the distance to node 1
};

// Four points of the ring, each with the 8 corners of its cell. The particle must not be a hole.
class Footprint {
 public:
  __host__ __device__ __forceinline__ Footprint(const Slab& slab, const Particle& p,
                                                int first_colour)
      : x_{{p.x - p.radius, first_colour & 1},
           {p.x, first_colour & 1},
           {p.x + p.radius, first_colour & 1}},
        y_{{p.y - p.radius, first_colour >> 1 & 1},
           {p.y, first_colour >> 1 & 1},
           {p.y + p.radius, first_colour >> 1 & 1}},
        z_(p.z, first_colour >> 2 & 1),
        first_plane_(slab.first),
        charge_(p.charge) {}

  // Visits the four nodes that have the colour `first_colour ^ turn`.
  template <int turn, class Visit>
  __host__ __device__ __forceinline__ void in_turn(Visit visit) const {
    const int quarter = charge_ >> 2;
    corner<turn>(x_[0], y_[1], quarter, visit);
    corner<turn>(x_[2], y_[1], quarter, visit);
    corner<turn>(x_[1], y_[0], quarter, visit);
    corner<turn>(x_[1], y_[2], charge_ - 3 * quarter, visit);
  }

  // Visits that many colours, from `turn` on.
  template <int turn, int count, class Visit>
  __host__ __device__ __forceinline__ void in_turns(Visit visit) const {
    in_turn<turn>(visit);
    if constexpr (count > 1) in_turns<turn + 1, count - 1>(visit);
  }

  // The force from those colours, added up in pairs. Another first colour only swaps the two sides
  // of some +, which changes no bit of the result.
  template <int turn, int count, class FieldAt>
  __host__ __device__ __forceinline__ Field force(FieldAt field_at) const {
    if constexpr (count == 1) {
      Field sum{};
      in_turn<turn>([&](Node node, int share) { sum.add(field_at(node), share); });
      return sum;
    } else {
      return force<turn, count / 2>(field_at) + force<turn + count / 2, count / 2>(field_at);
    }
  }

 private:
  template <int turn, class Visit>
  __host__ __device__ __forceinline__ void corner(Between x, Between y, int charge,
                                                  Visit visit) const {
    constexpr int i = turn % 2;
    constexpr int j = turn / 2 % 2;
    constexpr int k = turn / 4;
    visit(Node{x.node(i), y.node(j), z_.node(k) - first_plane_},
          x.share(i, y.share(j, z_.share(k, charge))));
  }

  Between x_[3], y_[3], z_;
  int first_plane_;
  int charge_;
};

// The gyro-average. Calls `visit(Node node, int share)` 32 times: for four points of the ring, and
// the four nodes round each on the two nearest planes. The shares add up to the particle's charge.
// It must not be given a hole.
//
// `thread` changes only the order. Give it threadIdx.x, and at any moment 8 threads in a row visit
// 8 different colours, which a Window keeps in different banks of shared memory.
template <class Visit>
__host__ __device__ __forceinline__ void for_each_node(const Slab& slab, const Particle& p,
                                                       Visit visit, unsigned thread) {
  Footprint(slab, p, static_cast<int>(thread % 8)).in_turns<0, 8>(visit);
}

// The same, from the first corner of the particle's own cell on.
template <class Visit>
__host__ __device__ __forceinline__ void for_each_node(const Slab& slab, const Particle& p,
                                                       Visit visit) {
  const auto odd = [](float at) { return static_cast<unsigned>(at) % 2; };
  for_each_node(slab, p, visit, odd(p.x) + 2 * odd(p.y) + 4 * odd(p.z));
}

// The sum of `field_at(Node node)` times the share there, over the same 32 nodes. `thread` is as
// above, and changes no bit of the result.
template <class FieldAt>
__host__ __device__ __forceinline__ Field force_on(const Slab& slab, const Particle& p,
                                                   FieldAt field_at, unsigned thread = 0) {
  return Footprint(slab, p, static_cast<int>(thread % 8)).force<0, 8>(field_at);
}
