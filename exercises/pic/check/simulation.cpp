#include "simulation.hpp"

#include <nvtx3/nvToolsExt.h>
#include <omp.h>

#include <climits>

namespace {

Slab slab_for(const Size& size, MPI_Comm comm) {
  const lab::Range own = lab::split(size.planes, lab::size_of(comm), lab::rank_in(comm));
  return {size.nx, size.ny, size.planes, static_cast<int>(own.first), static_cast<int>(own.count)};
}

Ring ring_of(MPI_Comm comm) {
  const int rank = lab::rank_in(comm);
  const int ranks = lab::size_of(comm);
  return {comm, ranks, {(rank + ranks - 1) % ranks, (rank + 1) % ranks}};
}

// As many as there are within one step of a plane. About an eighth of those cross it each way.
double transit_room(const Size& size) { return size.per_plane() * fastest + 64; }

double capacity_for(const Size& size, int planes) {
  return size.per_plane() * planes + 5 * transit_room(size);
}

}  // namespace

Simulation::Simulation(const Size& size, MPI_Comm comm, const Plan& plan)
    : size(size),
      slab(slab_for(size, comm)),
      ring(ring_of(comm)),
      plan(plan),
      room_(static_cast<int>(transit_room(size))),
      capacity_(static_cast<int>(capacity_for(size, slab.planes))),
      data_(capacity_, "particles.data"),
      spare_(capacity_, "particles.data"),
      tile_starts_(count_tiles(slab) + 1, "particles.tile_starts"),
      bins_(count_tiles(slab) * tile_bins),
      charge_(slab.nodes() + slab.plane(), "charge"),
      potential_(slab.nodes() + slab.plane()),
      spare_potential_(slab.nodes() + slab.plane()),
      field_(slab.nodes(), "field") {}

void Simulation::require_memory(const Size& size, int ranks, const Plan& plan) {
  const auto planes = static_cast<int>(lab::split(size.planes, ranks, lab::rank()).count);
  const double particles = capacity_for(size, planes) * sizeof(Particle);
  const double transit = 2 * transit_room(size) * sizeof(Particle);
  const double grid = 4.0 * size.nx * size.ny * (planes + 2);
  const double all = 2 * particles + transit + 9 * grid;
  lab::require_host_memory(plan.uses(Side::cpu) ? all + omp_get_max_threads() * grid
                                                : particles + transit + 5 * grid);
  if (plan.uses(Side::gpu)) lab::require_device_memory(all);
  if (capacity_for(size, planes) > INT_MAX || transit / 2 > INT_MAX)
    throw lab::BadArgument("A rank counts its particles, and its messages' bytes, in 32 bits.");
}

void Simulation::load(lab::Random random) {
  nvtxRangePushA("load");
  particles_ = {data_.fresh_on(Side::cpu), static_cast<int>(size.per_plane()) * slab.planes, 0, {}};
  std::fill_n(tile_starts_.fresh_on(Side::cpu), count_tiles(slab) + 1, 0);
  cpu::load(slab, random, particles_);
  steps_ = 0;
  nvtxRangePop();
}

Particles& Simulation::particles(Side side) {
  particles_.data = data_.on(side, particles_.count);
  particles_.tile_starts = tile_starts_.on(side);
  return particles_;
}

void Simulation::run(Phase phase, const char* function, const std::function<void()>& work) {
  nvtxRangePushA(phase_names[phase]);
  seconds[phase] += lab::host_seconds([&] {
    work();
    if (plan.uses(Side::gpu)) lab::finish_gpu_work(function);
  });
  nvtxRangePop();
}

void Simulation::sort() {
  run(sorting, "sort", [&] {
    const Side side = data_.side();
    const Particles& unsorted = particles(side);
    const SortSpace space{spare_.fresh_on(side), bins_.fresh_on(side), tile_starts_.fresh_on(side)};
    particles_.count = particles_.sorted =
        side == Side::cpu ? cpu::sort(slab, unsorted, space) : gpu::sort(slab, unsorted, space);
    data_.swap_values(spare_);
  });
}

void Simulation::deposit() {
  run(depositing, plan.tiled ? "deposit_tiled" : "deposit_plain", [&] {
    int* const charge = charge_.fresh_on(plan.deposit);
    if (plan.deposit == Side::cpu) {
      std::fill_n(charge, slab.nodes(), 0);
      return cpu::deposit(slab, particles(Side::cpu), charge);
    }
    CUDA_CHECK(cudaMemset(charge, 0, (slab.nodes() + slab.plane()) * sizeof(int)));
    (plan.tiled ? deposit_tiled : deposit_plain)(slab, particles(Side::gpu), charge);
  });
}

void Simulation::solve() {
  run(solving, "solve", [&] {
    const Side side = charge_.side();
    const Grids grids{charge_.on(side), potential_.fresh_on(side), spare_potential_.fresh_on(side),
                      field_.fresh_on(side)};
    if (side == Side::cpu) return cpu::solve(slab, ring, size.per_cell, grids);
    if (plane_staging_.size() == 0) plane_staging_ = lab::PinnedBuffer<Field>(2 * slab.plane());
    gpu::solve(slab, ring, size.per_cell, grids, plane_staging_);
  });
}

void Simulation::push() {
  run(pushing, "push", [&] {
    Particles own = particles(plan.push);
    if (!plan.tiled) own.sorted = 0;
    (plan.push == Side::cpu ? cpu::push : ::push)(slab, own, field_.on(plan.push));
  });
}

void Simulation::shift() {
  if (particles_.count + 2 * room_ > capacity_) {
    lab::fail_as_wrong(format("Rank %d has no room for more particles.", lab::rank()),
                       "They crowd onto one rank, or `shift` makes more of them.");
  }
  const int before = particles_.count;
  run(shifting, "shift", [&] {
    if (plan.shift == Side::cpu) return cpu::shift(slab, ring, particles(Side::cpu), room_);
    if (leaving_.size() == 0) {
      leaving_ = lab::DeviceBuffer<Particle>(2 * room_);
      leaving_counts_ = lab::DeviceBuffer<int>(2);
      particle_staging_ = lab::PinnedBuffer<Particle>(2 * room_);
      lab::name_buffers({{leaving_, "transit.lists"},
                         {leaving_counts_, "transit.counts"},
                         {particle_staging_, "transit.sending, transit.receiving"}});
    }
    ::shift(slab, ring, particles(Side::gpu),
            {room_, leaving_counts_, leaving_, particle_staging_, particle_staging_ + room_});
  });
  if (particles_.count > before + 2 * room_) {
    lab::fail_as_wrong(
        format("`shift` raises `particles.count` from %d to %d, past its room.", before,
               particles_.count),
        "It counts particles, but MPI_Get_count gives bytes here. Divide by a particle's size.");
  }
}

void Simulation::step() {
  const bool is_full = particles_.count + 2 * room_ > capacity_;  // of holes
  if ((plan.tiled && steps_ % steps_between_sorts == 0) || is_full) sort();
  deposit();
  solve();
  push();
  shift();
  ++steps_;
}
