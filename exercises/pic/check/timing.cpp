// The speed of a check, and the rows of `make bench`.
#include <omp.h>

#include "checks.hpp"

namespace {

using Seconds = decltype(Simulation::seconds);

// Each call goes from one sort to the next, and is checked. The particles start where `push` runs.
class Timer {
 public:
  Timer(const Size& size, MPI_Comm comm, const Plan& plan) : plasma(size, comm, plan) {
    plasma.load(lab::case_random());
    start_ = totals_of(plasma);
  }

  double each_step() {
    plasma.particles(plasma.plan.push);
    plasma.seconds = {};
    for (int step = 0; step < steps_between_sorts; ++step) plasma.step();
    require_conserved(plasma, start_);
    rounds_.push_back(plasma.seconds);
    return std::accumulate(plasma.seconds.begin(), plasma.seconds.end(), 0.0) / steps_between_sorts;
  }

  // For each step, without the first round.
  double median_of(Phase phase) const {
    std::vector<double> all;
    for (std::size_t round = 1; round < rounds_.size(); ++round)
      all.push_back(rounds_[round][phase]);
    return lab::median(all) / steps_between_sorts;
  }

  // A step reads the particles twice, and writes them once.
  double copy_seconds() {
    const Particles& own = plasma.particles(Side::gpu);
    const lab::DeviceBuffer<Particle> to(own.count);
    return 1.5 * lab::device_copy_seconds(to, own.data, to.bytes(), 10);
  }

  Simulation plasma;

 private:
  Totals start_{};
  std::vector<Seconds> rounds_;
};

}  // namespace

lab::Speed speed(MPI_Comm comm) {
  Size size = size_a;
  size.planes *= lab::size_of(comm);
  Timer timer(size, comm, all_on_gpu);
  return lab::share_of_limit(
      3, [&] { return timer.each_step(); },
      {"a device copy of a step's bytes", [&] { return timer.copy_seconds(); }});
}

void bench() {
  lab::bind_to_gpu();
  Size three_runs = size_b;
  three_runs.planes *= 3;
  Simulation::require_memory(three_runs, 1, {Side::cpu, Side::gpu, Side::gpu});
  begin("the timed runs", size_b, 1);
  Timer tiled(size_b, MPI_COMM_WORLD, all_on_gpu);
  Timer plain(size_b, MPI_COMM_WORLD, {Side::gpu, Side::gpu, Side::gpu, false});
  Timer original(size_b, MPI_COMM_WORLD, all_on_cpu);
  const auto t = lab::medians_in_turn(
      3, {[&] { return tiled.each_step(); }, [&] { return plain.each_step(); },
          [&] { return original.each_step(); }, [&] { return tiled.copy_seconds(); }});
  const double energy = field_energy(tiled.plasma);
  const double expected = field_energy(original.plasma);
  lab::expect(std::abs(energy - expected) < 1e-3 * expected,
              format("The field's energy is %g, and the CPU's %g.", energy, expected));

  lab::print_bench_heading(
      format("pic, size B with %.1f million particles, each step", size_b.particles() / 1e6));
  lab::print_bench_row({"tiles and sort", tiled.median_of(depositing) + tiled.median_of(sorting)},
                       {"plain atomics, unsorted", plain.median_of(depositing)},
                       lab::speed_at_least(2));
  const lab::Timed step{"whole step", t[0]};
  lab::print_bench_row(step, {format("OpenMP, %d threads", omp_get_max_threads()), t[2]},
                       lab::speed_at_least(20));
  lab::print_bench_row(step, {"plain, unsorted", t[1]});
  lab::print_bench_row(step, {"device copy of its bytes", t[3]}, lab::speed_at_least(0.5));
}
