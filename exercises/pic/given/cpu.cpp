#include "cpu.hpp"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace cpu {
namespace {

// Short, and called once for each particle: its range floods a profile unless select.tau drops it.
std::array<float, 7> random_numbers(lab::Random random, std::uint64_t id) {
  nvtxRangePushA("random_numbers");
  std::array<float, 7> numbers{};
  for (std::size_t n = 0; n < numbers.size(); ++n)
    numbers[n] = static_cast<float>(random.bits(id * numbers.size() + n) >> 40) * 0x1p-24F;
  nvtxRangePop();
  return numbers;
}

// Maxwellian in radius and speed. The charge has a wave that winds round the torus.
Particle make_particle(const Slab& slab, lab::Random random, int plane, std::uint64_t id) {
  constexpr float turn = 6.2831853F;
  const auto [x, y, z, energy, angle, ring, weight] = random_numbers(random, id);
  const auto bottom = static_cast<float>(plane);
  const float round = (bottom + z) / static_cast<float>(slab.all_planes);
  const float speed = thermal_speed * std::sqrt(-2 * std::log(1 - energy)) * std::cos(turn * angle);
  const float wave = 0.1F * std::cos(turn * 2 * x) * std::cos(turn * (3 * y - round));
  return {wrapped(x * static_cast<float>(slab.nx), slab.nx),
          wrapped(y * static_cast<float>(slab.ny), slab.ny),
          std::min(bottom + z, std::nextafter(bottom + 1, bottom)),
          std::clamp(speed, -fastest, fastest),
          std::min(1.2F * std::sqrt(-2 * std::log(1 - ring)), largest_radius),
          static_cast<int>(mean_charge * (0.75F + weight / 2 + wave)),
          id};
}

struct Cores {
  const Ring& ring;

  template <class Work>
  void for_each(const Slab& slab, Work work) const {
#pragma omp parallel for collapse(2)
    for (int z = 0; z < slab.planes; ++z) {
      for (int y = 0; y < slab.ny; ++y) {
        for (int x = 0; x < slab.nx; ++x) work(Node{x, y, z});
      }
    }
  }

  void sweep(const Slab& slab, const Equation& equation, float* phi, float* next) const {
    sweep_in_turn(*this, slab, equation, phi, next);
  }

  void pass(const void* out, Way way, void* in, std::size_t bytes) const {
    cpu::pass(ring, out, way, in, bytes);
  }
};

}  // namespace

void load(const Slab& slab, lab::Random random, Particles& particles) {
  const std::uint64_t per_plane = particles.count / slab.planes;
#pragma omp parallel for
  for (int i = 0; i < particles.count; ++i) {
    const int plane = slab.first + i % slab.planes;
    particles.data[i] = make_particle(slab, random, plane, plane * per_plane + i / slab.planes);
  }
}

// Each thread has a grid of its own, which works for 16 threads and not for 200,000.
void deposit(const Slab& slab, const Particles& particles, int* charge) {
#pragma omp parallel firstprivate(slab)
  {
    static thread_local std::vector<int> grid;
    grid.assign(slab.nodes(), 0);
    int* const own = grid.data();
#pragma omp for nowait
    for (int i = 0; i < particles.count; ++i) {
      const Particle p = particles.data[i];
      if (p.charge == 0) continue;
      for_each_node(
          slab, p, [&](Node node, int share) { own[slab.index(node)] += share; }, 0);
    }
    for (int at = 0; at < slab.nodes(); ++at) {
      if (own[at] == 0) continue;
#pragma omp atomic
      charge[at] += own[at];
    }
  }
}

void solve(const Slab& slab, const Ring& ring, int per_cell, const Grids& grids) {
  solve_field(Cores{ring}, slab, per_cell, grids);
}

void push(const Slab& slab, const Particles& particles, const Field* field) {
#pragma omp parallel for firstprivate(slab)
  for (int i = 0; i < particles.count; ++i) {
    const Particle p = particles.data[i];
    if (p.charge == 0) continue;
    const Field force = force_on(slab, p, [&](Node node) { return field[slab.index(node)]; });
    particles.data[i] = advanced(slab, p, force);
  }
}

void shift(const Slab& slab, const Ring& ring, Particles& particles, int room) {
  if (ring.ranks == 1) return;
  std::vector<Particle> leaving[2];
#pragma omp parallel
  {
    std::vector<Particle> own[2];
#pragma omp for nowait
    for (int i = 0; i < particles.count; ++i) {
      Particle& p = particles.data[i];
      if (p.charge == 0 || slab.way_of(p) == stays) continue;
      own[slab.way_of(p)].push_back(p);
      p.charge = 0;
    }
#pragma omp critical
    for (const Way way : {down, up})
      leaving[way].insert(leaving[way].end(), own[way].begin(), own[way].end());
  }
  for (const Way way : {down, up}) {
    MPI_Status status;
    MPI_CHECK(MPI_Sendrecv(leaving[way].data(), leaving[way].size() * sizeof(Particle), MPI_BYTE,
                           ring.neighbour[way], 0, particles.data + particles.count,
                           room * sizeof(Particle), MPI_BYTE, ring.neighbour[1 - way], 0, ring.comm,
                           &status));
    int bytes = 0;
    MPI_CHECK(MPI_Get_count(&status, MPI_BYTE, &bytes));
    particles.count += bytes / static_cast<int>(sizeof(Particle));
  }
}

// A counting sort. It keeps the grid's nodes in the caches, so the CPU gains from it too.
int sort(const Slab& slab, const Particles& particles, const SortSpace& space) {
  const int bins = count_tiles(slab) * tile_bins;
  std::fill_n(space.bins, bins, 0);
#pragma omp parallel for
  for (int i = 0; i < particles.count; ++i) {
    if (particles.data[i].charge == 0) continue;
#pragma omp atomic
    ++space.bins[bin_of(slab, particles.data[i])];
  }
  int before = 0;
  for (int bin = 0; bin < bins; ++bin) {
    if (bin % tile_bins == 0) space.tile_starts[bin / tile_bins] = before;
    before += std::exchange(space.bins[bin], before);
  }
#pragma omp parallel for
  for (int i = 0; i < particles.count; ++i) {
    if (particles.data[i].charge == 0) continue;
    int& next = space.bins[bin_of(slab, particles.data[i])];
    int place = 0;
#pragma omp atomic capture
    place = next++;
    space.spare[place] = particles.data[i];
  }
  return space.tile_starts[count_tiles(slab)] = before;
}

void pass(const Ring& ring, const void* out, Way way, void* in, std::size_t bytes) {
  MPI_CHECK(MPI_Sendrecv(out, bytes, MPI_BYTE, ring.neighbour[way], 0, in, bytes, MPI_BYTE,
                         ring.neighbour[1 - way], 0, ring.comm, MPI_STATUS_IGNORE));
}

}  // namespace cpu
