// Whether the particles stay on the device, and the tiles save accesses to global memory.
#include "checks.hpp"

namespace {

using lab::timeline::Event;
using lab::timeline::Events;
using lab::timeline::Kind;

constexpr const char* use_the_window =
    "Add each share that the window holds to shared memory, and add each sum to `charge` only "
    "once.";

lab::Technique judge_step(const Events& events, int count) {
  double bytes = 0;
  Event largest;
  const double long_kernel = seconds_in_kernels(events) / 4;
  for (const Event& event : events) {
    if (event.kind == Kind::kernel && event.blocks == 1 && event.seconds() > long_kernel)
      return lab::judge_many_blocks({event}, "the particles");
    if (event.kind != Kind::upload && event.kind != Kind::download) continue;
    bytes += static_cast<double>(event.bytes);
    if (event.bytes > largest.bytes) largest = event;
  }
  const double share = bytes / sizeof(Particle) / count;
  if (share < 0.15) return lab::technique_passes("");
  return lab::technique_fails(
      format("a step copies %.0f%% of the particles between the device and the host, most at %s",
             100 * share, largest.place.text().c_str()),
      "Such copies are far slower than the GPU's own memory. Copy only the particles that leave or "
      "arrive.");
}

double global_accesses(lab::Traffic::Kind kind, const std::function<void()>& phase) {
  double accesses = 0;
  for (const lab::Traffic& line : lab::count_traffic(phase)) {
    if (line.kind == kind && !line.is_shared) accesses += static_cast<double>(line.threads);
  }
  return accesses;
}

lab::Technique judge_traffic(Simulation& plasma, int count) {
  const double atomics =
      global_accesses(lab::Traffic::Kind::atomic, [&] { plasma.deposit(); }) / count;
  const double loads = global_accesses(lab::Traffic::Kind::load, [&] { plasma.push(); }) / count;
  const std::string each = format("%.2g global atomics for a particle", atomics);
  if (atomics > 8) return lab::technique_fails("`deposit_tiled` makes " + each, use_the_window);
  // With no window at all, a push loads at most the 4 floats of each of its 32 nodes.
  if (loads > 200) {
    return lab::technique_fails(
        format("`push` makes %.0f loads from global memory for a particle", loads),
        "The block's threads have to share the filling of `nearby`: one thread for each node.");
  }
  return lab::technique_passes("the particles stay on the device; " + each);
}

// A GPU does not count atomics, but it shows what they cost.
lab::Technique judge_gain(Simulation& plasma) {
  const auto deposit = [&](bool tiled) {
    plasma.plan.tiled = tiled;
    lab::watched("deposit", [&] { plasma.deposit(); });
  };
  const double plain = seconds_in_kernels(lab::record([&] { deposit(false); }).events);
  return lab::judge_technique(
      [&] { deposit(true); },
      [&](const Events& events) {
        const double gain = plain / seconds_in_kernels(events);
        const std::string tiles = format("`deposit_tiled` has %.2g times the plain speed", gain);
        return gain < 1.5 ? lab::technique_fails(tiles, use_the_window)
                          : lab::technique_passes("the particles stay on the device; " + tiles);
      });
}

}  // namespace

lab::Technique technique() {
  const int ranks = lab::rank_count();
  const Size size = lab::sized(Size{96, 96, 2 * ranks, 20}, Size{16, 16, 2 * ranks, 6});
  begin("the timeline of a step", size, ranks);
  Simulation plasma(size, MPI_COMM_WORLD, all_on_gpu);
  plasma.load(lab::case_random());
  const int count = plasma.particles(Side::gpu).count;
  plasma.step();
  lab::Technique copies = lab::judge_technique(
      [&] {
        plasma.sort();
        lab::watched("step", [&] {
          plasma.deposit();
          plasma.push();
          plasma.shift();
        });
      },
      [&](const Events& events) { return judge_step(events, count); });
  if (lab::gather_all(copies.status).front() != lab::Technique::Status::pass) return copies;

  plasma.sort();
  if (!lab::emulated()) return judge_gain(plasma);
  return judge_traffic(plasma, count);
}
