// The field solve. The CPU and the GPU share all of it but the loop of the sweeps.
#pragma once

#include <utility>

#include "pic.hpp"

// All but `field` have two planes more than the slab owns.
struct Grids {
  int* charge;
  float* potential;
  float* spare;
  Field* field;
};

// The indices of one of the slab's own nodes, and of its neighbours in the plane.
struct Cross {
  __host__ __device__ Cross(const Slab& slab, Node n)
      : centre((n.z * slab.ny + n.y) * slab.nx + n.x),
        left(centre + (n.x > 0 ? -1 : slab.nx - 1)),
        right(centre + (n.x < slab.nx - 1 ? 1 : 1 - slab.nx)),
        below(centre + (n.y > 0 ? -slab.nx : slab.plane() - slab.nx)),
        above(centre + (n.y < slab.ny - 1 ? slab.nx : slab.nx - slab.plane())) {}

  int centre, left, right, below, above;
};

// With adiabatic electrons, the potential obeys (1 - Laplacian) phi = n / n0 - 1 in each plane.
// Long waves have phi = n / n0 - 1, and a few Jacobi sweeps from there smooth the short ones.
struct Equation {
  static constexpr int sweeps = 8;

  __host__ __device__ float source(int index) const {
    return static_cast<float>(charge[index] - mean) * per_mean;
  }

  // A node's next value, from the sum of its four neighbours.
  __host__ __device__ static float swept(float source, float round) {
    return (source + round) * 0.2F;
  }

  const int* charge;
  int mean;
  float per_mean;
};

// The sweeps, each over the whole slab. The result is in `phi`.
template <class Machine>
void sweep_in_turn(const Machine& on, Slab slab, Equation equation, float* phi, float* next) {
  static_assert(Equation::sweeps % 2 == 0);
  on.for_each(slab, [=](Node node) {
    const int i = Cross(slab, node).centre;
    phi[i] = equation.source(i);
  });
  for (int sweep = 0; sweep < Equation::sweeps; ++sweep, std::swap(phi, next)) {
    on.for_each(slab, [=](Node node) {
      const Cross at(slab, node);
      const float round = phi[at.left] + phi[at.right] + phi[at.below] + phi[at.above];
      next[at.centre] = Equation::swept(equation.source(at.centre), round);
    });
  }
}

// `on.for_each(slab, work)` calls work(node) for each of the slab's own nodes. `on.sweep` does what
// sweep_in_turn does. `on.pass(out, way, in, bytes)` sends to the neighbour that way, and receives
// from the other.
template <class Machine>
void solve_field(const Machine& on, Slab slab, int per_cell, Grids grids) {
  const int plane = slab.plane();
  const int own = plane * slab.planes;
  const int mean = per_cell * mean_charge;
  int* const charge = grids.charge;
  float* const phi = grids.potential + plane;

  // A single rank has no charge in its extra plane, since Slab::index wraps round.
  if (slab.planes < slab.all_planes) {
    const Slab first_plane{slab.nx, slab.ny, slab.all_planes, slab.first, 1};
    on.pass(charge + own, up, charge + own + plane, plane * sizeof(int));
    on.for_each(first_plane, [=] __host__ __device__(Node node) {
      const int i = Cross(slab, node).centre;
      charge[i] += charge[own + plane + i];
    });
  }
  on.sweep(slab, {charge, mean, 1 / static_cast<float>(mean)}, phi, grids.spare + plane);

  on.pass(phi, down, phi + own, plane * sizeof(float));
  on.pass(phi + own - plane, up, phi - plane, plane * sizeof(float));
  Field* const field = grids.field;
  on.for_each(slab, [=] __host__ __device__(Node node) {
    const Cross at(slab, node);
    field[at.centre] = {(phi[at.left] - phi[at.right]) / 2, (phi[at.below] - phi[at.above]) / 2,
                        (phi[at.centre - plane] - phi[at.centre + plane]) / 2, 0};
  });
  on.pass(field, down, field + own, plane * sizeof(Field));
}
