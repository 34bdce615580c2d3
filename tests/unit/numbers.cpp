// Splits, seeded inputs, host threads and timing arithmetic.
#include <numeric>
#include <set>

#include "base/numbers/random.hpp"
#include "driver/timing/bench.hpp"
#include "driver/timing/pipeline.hpp"
#include "driver/timing/timer.hpp"
#include "ranks/split.hpp"
#include "support/catch.hpp"
#include "threads/parallel.hpp"

TEST_CASE("a split covers every item once, in parts that differ by at most one") {
  const lab::Random random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t n = random.bits(2 * round) >> (round % 2 == 0 ? 58 : 20);
    const std::size_t parts = 1 + random.bits(2 * round + 1) % 100;
    std::size_t next = 0;
    bool even = true;
    for (std::size_t part = 0; part < parts; ++part) {
      const auto [first, count] = lab::split(n, parts, part);
      even = even && first == next && count - n / parts <= 1;
      next += count;
    }
    CAPTURE(n, parts);
    CHECK(even);
    CHECK(next == n);
  }
}

TEST_CASE("groups_for rounds up without overflowing") {
  CHECK(lab::groups_for(0, 256) == 0);
  CHECK(lab::groups_for(256, 256) == 1);
  CHECK(lab::groups_for(257, 256) == 2);
  CHECK(lab::groups_for(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
}

TEST_CASE("seeded values stay in range and differ between seeds, forks and elements") {
  std::set<double> seen;
  for (const lab::Random random :
       {lab::Random(0), lab::Random(1), lab::Random(0).fork(0), lab::Random(0).fork(1)}) {
    for (int i = 0; i < 5000; ++i) seen.insert(random.uniform(i, -2, 3));
  }
  CHECK(seen.size() == 20000);
  CHECK(*seen.begin() == Approx(-1.995).margin(0.005));
  CHECK(*seen.rbegin() == Approx(2.995).margin(0.005));
}

TEST_CASE("parallel_copy copies exactly its bytes") {
  const std::size_t n = GENERATE(0, 1, 65536, 65537, 1000003);
  const lab::Stores stores = GENERATE(lab::Stores::cached, lab::Stores::streaming);
  std::vector<int> source(n + 1);
  std::iota(source.begin(), source.end(), 1);
  for (int offset = 1; offset < 20; ++offset) {
    std::vector<int> copy(offset + n + 1);
    lab::parallel_copy(&copy[offset], source.data(), n * sizeof(int), stores);
    REQUIRE(std::equal(copy.begin() + offset, copy.end() - 1, source.begin()));
    REQUIRE(copy[offset - 1] == 0);
    REQUIRE(copy.back() == 0);
  }
}

TEST_CASE("a median leaves out the warm-up, and trials take turns") {
  CHECK(lab::median({4, 1, 3, 2}) == 2.5);
  double clock = 0;
  const lab::Trial tick = [&] { return ++clock; };
  CHECK(lab::medians_in_turn(3, {tick, tick}) == std::vector<double>{5, 6});
}

TEST_CASE("a pipeline runs at the pace of its slowest stage") {
  const lab::Stages slow_kernel{1, 4, 1, 2};
  CHECK(slow_kernel.pipelined(1) == 6);
  CHECK(slow_kernel.pipelined(4) == 4.5);
  CHECK(lab::Stages{2, 0, 2, 3}.pipelined(2) == 3.5);
}

TEST_CASE("a bench row says whether its goal is met") {
  CHECK_THAT(lab::bench_row({"a", 1.2}, {"b", 1}, lab::time_at_most(1.1)),
             ContainsSubstring("1.200x the time, goal <= 1.10: MISSED"));
  CHECK_THAT(lab::bench_row({"a", 1}, {"b", 4}, lab::speed_at_least(3)),
             ContainsSubstring("4.000x the speed, goal >= 3.00: met"));
}
