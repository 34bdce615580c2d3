// What the driver calls in pic.cu, and what it gives you. Arrays are on the device, and all work is
// in the default stream. given/cpu.cpp has the same functions for arrays on the host.
#pragma once

#include "lab.hpp"
#include "tiles.hpp"

// Holes may be anywhere among them.
struct Particles {
  Particle* data;
  int count;
  int sorted;              // those from here on have arrived since the last sort
  const int* tile_starts;  // the sort put tile t's from tile_starts[t] to before tile_starts[t + 1]
};

// The ranks round the torus.
struct Ring {
  MPI_Comm comm;
  int ranks;
  int neighbour[2];  // by Way. With two ranks, both are the same
};

// Each list has `room` for particles, which is several times as many as leave in a step. After the
// particles' `count`, there is room for two such lists.
struct Transit {
  int room;
  int* counts;          // two, on the device, by Way; they start undefined
  Particle* lists;      // on the device
  Particle* sending;    // pinned
  Particle* receiving;  // pinned

  __host__ __device__ Particle* leaving(Way way) const { return lists + way * room; }
};

// Moves each particle by one step, in the field. With --plain, `sorted` is always 0.
void push(const Slab& slab, const Particles& particles, const Field* field);

// Both add the particles' charge to a grid. The second relies on the sort for its speed.
void deposit_plain(const Slab& slab, const Particles& particles, int* charge);
void deposit_tiled(const Slab& slab, const Particles& particles, int* charge);

// All ranks call it. A particle that has left the slab leaves a hole, and is appended to the
// neighbour's particles.
void shift(const Slab& slab, const Ring& ring, Particles& particles, const Transit& transit);
