// pic's given physics, which its checks take as the truth.
#include <array>
#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "base/numbers/random.hpp"
#include "exercises/pic/given/field.hpp"
#include "support/catch.hpp"

namespace {

constexpr Slab slab{48, 32, 7, 2, 3};

Particle random_particle(int number) {
  const lab::Random random = lab::Random(8).fork(number);
  const auto in = [&](int which, double low, double high) {
    return static_cast<float>(random.uniform(which, low, high));
  };
  return {in(0, 0, 47.99),
          in(1, 0, 31.99),
          in(2, 2, 4.99),
          0,
          in(3, 0, largest_radius),
          static_cast<int>(in(4, 0.6, 1.4) * mean_charge),
          0};
}

Node node_at(const Slab& part, int index) {
  return {index % part.nx, index / part.nx % part.ny, index / part.plane()};
}

struct OneCore {
  template <class Work>
  static void for_each(const Slab& part, Work work) {
    for (int i = 0; i < part.plane() * part.planes; ++i) work(node_at(part, i));
  }
  void sweep(const Slab& part, const Equation& equation, float* phi, float* next) const {
    sweep_in_turn(*this, part, equation, phi, next);
  }
  static void pass(const void* out, Way /*way*/, void* in, std::size_t bytes) {
    std::memcpy(in, out, bytes);
  }
};

}  // namespace

TEST_CASE("a ring's shares keep its charge, its centre and its width") {
  for (int number = 0; number < 300; ++number) {
    const Particle p = random_particle(number);
    int charge = 0;
    double x = 0;
    double z = 0;
    double width = 0;
    for_each_node(slab, p, [&](Node node, int share) {
      REQUIRE((share >= 0 && slab.index(node) >= 0 && slab.index(node) < slab.nodes()));
      charge += share;
      x += 1.0 * share * node.x / p.charge;
      z += 1.0 * share * node.z / p.charge;
      width += share * (std::pow(node.x - p.x, 2) + std::pow(node.y - p.y, 2)) / p.charge;
    });
    CHECK(charge == p.charge);
    CHECK(x == Approx(p.x).margin(1e-3));
    CHECK(z + slab.first == Approx(p.z).margin(1e-3));
    CHECK(width == Approx(p.radius * p.radius + 0.25).margin(0.26));  // the grid adds up to 1/2
  }
}

TEST_CASE("a freshly sorted particle lies in its tile's window") {
  for (int number = 0; number < 300; ++number) {
    const Particle p = random_particle(number);
    const Window window(slab, bin_of(slab, p) / tile_bins);
    REQUIRE(window.holds(p));
    std::vector<int> pairs(2 * Window::size);
    for_each_node(slab, p, [&](Node node, int /*share*/) {
      REQUIRE(window.holds(node));
      REQUIRE(slab.index(window.node(window.index(node))) == slab.index(node));
      REQUIRE(&window.at<2>(pairs.data(), node) - pairs.data() == 2 * window.index(node));
    });
  }
}

TEST_CASE("any window that holds a particle holds its nodes, also across a periodic edge") {
  const Slab part = GENERATE(Slab{slab}, Slab{48, 32, 5, 0, 5}, Slab{16, 16, 1, 0, 1});
  int across_an_edge = 0;
  for (int number = 0; number < 100; ++number) {
    Particle p = random_particle(number);
    p.x = std::fmod(p.x, static_cast<float>(part.nx));
    p.y = std::fmod(p.y, static_cast<float>(part.ny));
    p.z = std::fmod(p.z, static_cast<float>(part.all_planes));
    for (int tile = 0; tile < count_tiles(part); ++tile) {
      const Window window(part, tile);
      const Window near = window.seen_from(p);
      if (!near.holds(p)) continue;
      across_an_edge += window.holds(p) ? 0 : 1;
      for_each_node(part, p, [&](Node node, int /*share*/) {
        REQUIRE(near.holds(node));
        const Node stored = window.node(near.index(node));
        REQUIRE((part.has(stored) && part.index(stored) == part.index(node)));
      });
    }
  }
  CHECK((across_an_edge > 0) == (count_tiles(part) > 1));
}

TEST_CASE("the thread changes neither a node's share nor a bit of the force") {
  const auto field_at = [](Node node) {
    const lab::Random random = lab::Random(9).fork(slab.index(node));
    const auto part = [&](int axis) { return static_cast<float>(random.uniform(axis, -1, 1)); };
    return Field{part(0), part(1), part(2), 0};
  };
  for (int number = 0; number < 100; ++number) {
    Particle p = random_particle(number);
    if (number % 2 == 0) p.x = std::floor(p.x) + 0.5F;  // so that shares tie
    const auto shares_for = [&](unsigned thread) {
      std::map<int, int> shares;
      for_each_node(
          slab, p, [&](Node node, int share) { shares[slab.index(node)] += share; }, thread);
      return shares;
    };
    const Field first = force_on(slab, p, field_at, 0);
    for (unsigned thread = 1; thread < 8; ++thread) {
      REQUIRE(shares_for(thread) == shares_for(0));
      const Field force = force_on(slab, p, field_at, thread);
      REQUIRE((force.x == first.x && force.y == first.y && force.z == first.z));
    }
  }
}

TEST_CASE("eight threads in a row never meet in a bank of the window") {
  const Window window(slab, 7);
  std::array<std::set<int>, 32> banks;
  for (int number = 0, thread = 0; thread < 8; ++number) {
    const Particle p = random_particle(number);
    if (!window.holds(p)) continue;
    int visit = 0;
    for_each_node(
        slab, p, [&](Node node, int /*share*/) { banks[visit++].insert(window.index(node) % 8); },
        40 + thread++);
  }
  for (const std::set<int>& used : banks) CHECK(used.size() == 8);
}

TEST_CASE("a wave of charge gives the field of its equation") {
  // One rank, or one of two that hold the same wave.
  const Slab torus{48, 32, GENERATE(8, 16), 0, 8};
  constexpr int per_cell = 20;
  const double k[] = {2 * M_PI * 3 / torus.nx, 2 * M_PI * 2 / torus.ny, 2 * M_PI / torus.planes};
  const auto phase = [&](int i) {
    const Node n = node_at(torus, i);
    return k[0] * n.x + k[1] * n.y + k[2] * n.z;
  };
  const int own = torus.plane() * torus.planes;
  std::vector<int> charge(own + 2 * torus.plane());
  for (int i = 0; i < own; ++i)
    charge[i] = static_cast<int>(per_cell * mean_charge * (1 + 0.1 * std::cos(phase(i))));

  // Some of the first plane's charge comes from beyond the other rank's last.
  if (torus.planes < torus.all_planes) {
    for (int i = 0; i < torus.plane(); ++i) charge[i] -= charge[own + i] = 1000 * i;
  }
  std::vector<float> potential(charge.size());
  std::vector<float> spare(charge.size());
  std::vector<Field> field(torus.nodes());
  solve_field(OneCore{}, torus, per_cell,
              {charge.data(), potential.data(), spare.data(), field.data()});

  const double phi = 0.1 / (5 - 2 * std::cos(k[0]) - 2 * std::cos(k[1]));
  double worst = 0;
  for (int i = 0; i < torus.nodes(); ++i) {
    const float got[] = {field[i].x, field[i].y, field[i].z};
    for (int axis = 0; axis < 3; ++axis)
      worst = std::max(worst, std::abs(got[axis] / (phi * std::sin(k[axis])) - std::sin(phase(i))));
  }
  CHECK(worst < 0.04);  // what eight sweeps leave
}
