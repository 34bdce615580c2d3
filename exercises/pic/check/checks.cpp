// Each phase beside the CPU's, then the analytic drift, and then whole runs.
#include "checks.hpp"

#include <cfloat>
#include <cinttypes>

namespace {

// The planes do not divide evenly among the ranks.
Size size_for(int ranks) {
  return lab::sized(Size{80, 48, 2 * ranks + 1, 20}, Size{32, 16, ranks + 1, 2});
}

constexpr const char* skip_holes =
    "This case adds holes. Their z lies outside the slab, so a kernel has to skip them.";
constexpr const char* guard_the_end =
    "The last block has threads with no particle. They have to return at once.";
constexpr const char* two_sums =
    "Node `k` of the window has the sums `sums[2 * k]` and `sums[2 * k + 1]`. Clear both, add "
    "through `at<2>`, and read both from `sums`.";
constexpr const char* fill_the_window =
    "A thread that returns early leaves its other elements of `nearby` unfilled.";
constexpr const char* always_exchange =
    "In `shift`, every rank takes part in both exchanges, also with an empty list.";

void on_ranks(const std::string& what, const char* pitfall, int most_ranks,
              const std::function<void(const Size&, MPI_Comm)>& check_one) {
  const int ranks = std::min(most_ranks, lab::rank_count());
  begin(what, size_for(ranks), ranks, pitfall);
  lab::on_first_ranks(ranks, [&](MPI_Comm comm) { check_one(size_for(ranks), comm); });
}

// As long after a sort: some have strayed far from their tiles, and some have left a hole, with its
// z outside the slab, and are at the end. They are chosen by id, since the order within a bin
// differs from one sort to the next.
void disturb(Simulation& plasma) {
  Particles& own = plasma.particles(Side::cpu);
  for (int i = 0; i < own.sorted; ++i) {
    Particle& p = own.data[i];
    if (p.id % 29 != 0) continue;
    if (p.id % 3 != 0) {
      p.x = wrapped(p.x + static_cast<float>(p.id % plasma.slab.nx), plasma.slab.nx);
      p.y = wrapped(p.y + static_cast<float>(p.id % plasma.slab.ny), plasma.slab.ny);
    } else {
      own.data[own.count++] = p;
      p.z = wrapped(static_cast<float>(plasma.slab.first) - fastest, plasma.slab.all_planes);
      p.charge = 0;
    }
  }
}

enum class Order { loaded, sorted, disturbed };

void prepare(Simulation& plasma, Order order) {
  plasma.load(lab::case_random());
  --plasma.particles(Side::cpu).count;  // so that no block size divides it
  if (order != Order::loaded) plasma.sort();
  if (order == Order::disturbed) disturb(plasma);
}

std::string cause_of_wrong_charge(Order order, bool tiled, std::int64_t got,
                                  std::int64_t expected) {
  if (got == 0) return "Nothing is added to `charge`.";
  if (order == Order::disturbed) {
    return tiled ? "Freshly sorted particles come out right. Shares outside the window have to go "
                   "straight to `charge`, and only those. Use `near` both for `holds` and for `at`."
                 : "A hole is taken for a particle, or the last particles are left out.";
  }
  const std::string layout = tiled ? std::string(" ") + two_sums : "";
  if (got == expected) return "The total is right, so shares go to the wrong nodes." + layout;
  if (got > expected)
    return "There is too much charge: sums do not start at zero, or count twice." + layout;
  return "Charge is lost. Threads that add to one node need atomicAdd, and all shares of all "
         "particles have to arrive." +
         layout;
}

void check_deposit(bool tiled, Order order, const char* what, const char* pitfall = "") {
  const auto check_one = [&](const Size& size, MPI_Comm comm) {
    Simulation plasma(size, comm, all_on_cpu);
    prepare(plasma, order);
    const auto deposited = [&] {
      plasma.deposit();
      return std::vector<double>(plasma.charge(), plasma.charge() + plasma.slab.nodes());
    };
    const std::vector<double> expected = deposited();
    plasma.plan = {Side::gpu, Side::cpu, Side::cpu, tiled};
    lab::needs_tasks(tiled ? 5 : 2, tiled ? 5 : 2);  // an open 6 or 7 only loses charge
    const std::vector<double> got = deposited();
    if (tiled) lab::needs_tasks(5, 7);
    const auto total = [](const std::vector<double>& grid) {
      return static_cast<std::int64_t>(std::accumulate(grid.begin(), grid.end(), 0.0));
    };
    if (const auto wrong = lab::compare(got.data(), got.size(), expected.data())) {
      lab::fail_as_wrong(wrong->describe("charge"),
                         cause_of_wrong_charge(order, tiled, total(got), total(expected)));
    }
  };
  const std::string name = tiled ? "`deposit_tiled`" : "`deposit_plain`";
  on_ranks(name + what, pitfall, lab::sized(lab::rank_count(), 2), check_one);
}

// A GPU fuses a multiplication and an addition where the CPU rounds twice. So a step may differ by
// a last bit or two of each coordinate, and this allows `bits` times the last of the largest value.
void require_alike(const std::vector<Particle>& got, const std::vector<Particle>& expected,
                   const Size& size, double bits, const char* cause) {
  struct Member {
    const char* name;
    float Particle::*value;
    double length;
  };
  lab::expect(got.size() == expected.size(),
              format("There should be %zu particles, not %zu.", expected.size(), got.size()),
              cause);
  for (const Member& member :
       {Member{"x", &Particle::x, 1.0 * size.nx}, Member{"y", &Particle::y, 1.0 * size.ny},
        Member{"z", &Particle::z, 1.0 * size.planes}, Member{"speed", &Particle::speed, 1}}) {
    const double tolerance = bits * FLT_EPSILON * member.length;
    const lab::Wrong wrong = lab::find_wrong(got.size(), [&](std::size_t i) {
      const double apart = got[i].*member.value - expected[i].*member.value;
      return std::abs(std::remainder(apart, member.length)) <= tolerance;
    });
    if (wrong.count == 0) continue;
    lab::fail_as_wrong(
        format("%zu of %zu particles have a wrong %s. The first has the id %" PRIu64
               ": expected %.8g within %.2g, got %.8g.",
               wrong.count, got.size(), member.name, expected[wrong.first].id,
               expected[wrong.first].*member.value, tolerance, got[wrong.first].*member.value),
        cause);
  }
}

template <Order order, bool tiled = false>
void check_push(const Size& size, MPI_Comm comm) {
  const auto pushed = [&](Side side) {
    Simulation plasma(size, comm, {Side::cpu, side, Side::cpu, tiled});
    prepare(plasma, order);
    Field* const field = plasma.field();
    const lab::Random random = lab::case_random().fork(lab::rank());
    const auto value = [&](int i) { return static_cast<float>(random.uniform(i, -0.2, 0.2)); };
    for (int i = 0; i < plasma.slab.nodes(); ++i)
      field[i] = {value(3 * i), value(3 * i + 1), value(3 * i + 2), 0};
    plasma.push();
    return all_particles(plasma);
  };
  require_alike(
      pushed(Side::gpu), pushed(Side::cpu), size, 2,
      tiled ? "The push without tiles is right. With tiles, the window has to hold the field of "
              "each of its nodes before any thread reads it."
            : "The force has to add up each node's field times its share. Or what `advanced` "
              "returns is not stored.");
}

// Two steps without a field, so that the second meets the holes and the arrivals of the first.
template <bool only_one_sends>
void check_shift(const Size& size, MPI_Comm comm) {
  const auto places_taken = [&](Side side) {
    Simulation plasma(size, comm, {Side::cpu, Side::cpu, side});
    prepare(plasma, Order::loaded);
    const Particles& own = plasma.particles(Side::cpu);
    for (int i = 0; i < own.count && only_one_sends; ++i)
      own.data[i].speed = lab::rank() == 0 ? std::abs(own.data[i].speed) : 0;
    const Totals start = totals_of(plasma);
    plasma.deposit();
    plasma.solve();
    std::fill_n(plasma.field(), plasma.slab.nodes(), Field{});
    for (int step = 0; step < 2; ++step) {
      plasma.push();
      lab::needs_tasks(0, 0);  // an open task shows only in the totals
      plasma.shift();
      lab::needs_tasks(3, 4);
      require_conserved(plasma, start);
    }
    return own.count;
  };
  const int expected = places_taken(Side::cpu);
  const int got = places_taken(Side::gpu);
  lab::expect(
      got <= expected,
      format("Rank %d has %d holes too many after two shifts.", lab::rank(), got - expected),
      "Holes are sent as if they were particles, again in every step.");
}

// In E = E0 cos(kx) along x, a ring drifts along y at -E / B. Its four points average the field,
// which leaves (1 + cos(k radius)) / 2 of it: the four-point form of the Bessel function J0.
void check_drift(const Size& size, MPI_Comm comm) {
  constexpr int steps = 3;
  constexpr double amplitude = 0.2;
  const double k = 2 * M_PI / size.nx;
  Simulation plasma(size, comm, all_on_gpu);
  prepare(plasma, Order::loaded);
  const Particles& own = plasma.particles(Side::cpu);
  std::for_each_n(own.data, own.count, [](Particle& p) { p.speed = 0; });
  std::vector<Particle> expected = all_particles(plasma);
  for (Particle& p : expected) {
    const double felt = amplitude * std::cos(k * p.x) * (1 + std::cos(k * p.radius)) / 2;
    p.y -= static_cast<float>(steps * drift_per_field * felt);
  }
  Field* const field = plasma.field();
  for (int i = 0; i < plasma.slab.nodes(); ++i)
    field[i] = {static_cast<float>(amplitude * std::cos(k * (i % size.nx))), 0, 0, 0};
  for (int step = 0; step < steps; ++step) plasma.push();

  // Linear interpolation misses a cosine by up to k^2 / 8 of its amplitude, and the shares'
  // rounding by less than as much again.
  const double cells = steps * drift_per_field * amplitude * k * k / 4;
  require_alike(all_particles(plasma), expected, size, cells / size.ny / FLT_EPSILON,
                "The particles do not drift at E x B.");
}

// Past the second sort on a GPU.
int steps_of_a_run() { return lab::sized(steps_between_sorts + 2, 3); }

Totals run_conserving(Simulation& plasma) {
  plasma.load(lab::case_random());
  const Totals start = totals_of(plasma);
  if (plasma.plan.uses(Side::gpu)) plasma.particles(Side::gpu);
  for (int step = 0; step < steps_of_a_run(); ++step) plasma.step();
  return require_conserved(plasma, start);
}

void check_run(const Size& size, MPI_Comm comm) {
  Simulation ported(size, comm, all_on_gpu);
  Simulation original(size, comm, all_on_cpu);
  const Totals on_all = run_conserving(ported);
  run_conserving(original);

  // A last bit can move a ring's point by one 4096th of a cell, and its drift by as much of the
  // difference between two nodes. That is some tens of last bits, in each step.
  require_alike(all_particles(ported), all_particles(original), size, 64 * steps_of_a_run(),
                "Each phase is right by itself, so one depends on what another leaves behind.");

  if (ported.ring.ranks == 1 || lab::rank() != 0) return;
  Simulation alone(size, MPI_COMM_SELF, all_on_gpu);
  lab::expect(run_conserving(alone).state == on_all.state,
              format("On one rank, the particles end in other bits than on %d.", ported.ring.ranks),
              "A particle's sums depend on its place in the array, or on the slab.");
}

}  // namespace

void begin(const std::string& what, const Size& size, int ranks, const char* pitfall) {
  lab::begin_case(format("%s, %d x %d x %d cells on %s", what.c_str(), size.nx, size.ny,
                         size.planes, counted(ranks, "rank").c_str()),
                  pitfall);
}

void check() {
  lab::bind_to_gpu();
  const int all = lab::rank_count();
  lab::needs_tasks(1, 1);
  on_ranks("`push`", guard_the_end, 2, check_push<Order::loaded>);
  on_ranks("`push` with holes", skip_holes, 2, check_push<Order::disturbed>);
  on_ranks("the E x B drift", "", 1, check_drift);
  check_deposit(false, Order::loaded, "");
  check_deposit(false, Order::disturbed, " with holes", skip_holes);
  if (all > 2) on_ranks("`shift`", "", 2, check_shift<false>);
  on_ranks("`shift`", "", all, check_shift<false>);
  on_ranks("`shift` with empty lists", always_exchange, all, check_shift<true>);
  check_deposit(true, Order::sorted, " after a sort", two_sums);
  check_deposit(true, Order::disturbed, " with strays and holes");
  lab::needs_tasks(8, 8);
  on_ranks("`push` by tiles, with strays and holes", fill_the_window, 2,
           check_push<Order::disturbed, true>);
  lab::needs_tasks(1, 8);
  on_ranks("whole steps", "", all, check_run);
  lab::needs_ranks(3, all == 1 ? "With one, no particle leaves."
                               : "With two, both neighbours are the same rank.");
}
