// The particles' part of a gyrokinetic particle-in-cell code, on the GPU.
#include "pic.hpp"

constexpr int threads = 256;

std::size_t blocks_for(int count) { return lab::groups_for(count, threads); }

__global__ void push_particles(Slab slab, Particles particles, const Field* __restrict__ field) {
  // TASK 1: Port cpu::push, with a thread for each particle. (6 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

__global__ void add_to_grid(Slab slab, const Particle* particles, int count, int* charge) {
  // TASK 2: Let each thread add one particle's shares to `charge`, as cpu::deposit does. (6 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void deposit_plain(const Slab& slab, const Particles& particles, int* charge) {
  add_to_grid<<<blocks_for(particles.count), threads>>>(slab, particles.data, particles.count,
                                                        charge);
  CUDA_CHECK(cudaGetLastError());
}

__global__ void pick_leavers(Slab slab, Particles particles, Transit transit) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i >= particles.count) return;
  Particle& p = particles.data[i];

  // TASK 3: If `p` leaves, give it a place in the list for its way, and leave a hole. (4 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void shift(const Slab& slab, const Ring& ring, Particles& particles, const Transit& transit) {
  if (ring.ranks == 1) return;
  int counts[2];
  CUDA_CHECK(cudaMemset(transit.counts, 0, sizeof counts));
  pick_leavers<<<blocks_for(particles.count), threads>>>(slab, particles, transit);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(counts, transit.counts, sizeof counts, cudaMemcpyDeviceToHost));
  for (const Way way : {down, up}) {
    constexpr int size = sizeof(Particle);

    // TASK 4: Send that way's list through the host, and append what comes from the other
    // neighbour. Only the particles that leave may be copied. (10 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
  }
}

// A block for each tile. __launch_bounds__ keeps the registers few enough for 4 blocks at a time.
__global__ void __launch_bounds__(threads, 4)
    add_by_tiles(Slab slab, Particles particles, int* charge) {
  // Two sums for each node, side by side. Groups of 8 threads use them in turn.
  __shared__ int sums[2 * Window::size];
  [[maybe_unused]] int* const own_sums = sums + threadIdx.x / 8 % 2;
  const Window window(slab, blockIdx.x);

  // TASK 5: Let the block set all `sums` to zero, before any thread goes on. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE

  const int end = particles.tile_starts[blockIdx.x + 1];
  for (int i = particles.tile_starts[blockIdx.x] + threadIdx.x; i < end; i += threads) {
    const Particle p = particles.data[i];
    if (i + threads < end) prefetch(&particles.data[i + threads]);
    if (p.charge == 0) continue;
    [[maybe_unused]] const Window near = window.seen_from(p);

    // TASK 6: If `near` holds p, add each share to near.at<2>(own_sums, node), in the order for
    // threadIdx.x. If p has strayed, add its shares to `charge`. (7 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
  }

  // TASK 7: Once all threads are done, add each node's two sums to `charge`. Skip a node whose
  // total is 0, since some of those lie outside the slab. (5 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void deposit_tiled(const Slab& slab, const Particles& particles, int* charge) {
  add_by_tiles<<<count_tiles(slab), threads>>>(slab, particles, charge);
  CUDA_CHECK(cudaGetLastError());
  const int arrived = particles.count - particles.sorted;
  if (arrived > 0) deposit_plain(slab, {particles.data + particles.sorted, arrived, 0, {}}, charge);
}

// The push has the same tiles, and reads the field from a window. It needs more registers.
__global__ void __launch_bounds__(threads, 3)
    push_by_tiles(Slab slab, Particles particles, const Field* __restrict__ field) {
  __shared__ Field nearby[Window::size];
  const Window window(slab, blockIdx.x);

  // TASK 8: Let the block copy the field at each of the window's nodes to `nearby`, before any
  // thread goes on. Leave out the nodes that the slab does not have. (6 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE

  const int end = particles.tile_starts[blockIdx.x + 1];
  for (int i = particles.tile_starts[blockIdx.x] + threadIdx.x; i < end; i += threads) {
    const Particle p = particles.data[i];
    if (i + threads < end) prefetch(&particles.data[i + threads]);
    if (p.charge == 0) continue;
    const Window near = window.seen_from(p);
    const auto from_window = [&](Node at) { return near.at(nearby, at); };
    const auto from_grid = [&](Node at) { return field[slab.index(at)]; };
    const Field pull = near.holds(p) ? force_on(slab, p, from_window, threadIdx.x)
                                     : force_on(slab, p, from_grid, threadIdx.x);
    store_motion(particles.data[i], advanced(slab, p, pull));
  }
}

void push(const Slab& slab, const Particles& particles, const Field* field) {
  if (particles.sorted > 0) push_by_tiles<<<count_tiles(slab), threads>>>(slab, particles, field);
  CUDA_CHECK(cudaGetLastError());
  const Particles rest{
      particles.data + particles.sorted, particles.count - particles.sorted, 0, {}};
  if (rest.count > 0) push_particles<<<blocks_for(rest.count), threads>>>(slab, rest, field);
  CUDA_CHECK(cudaGetLastError());
}
