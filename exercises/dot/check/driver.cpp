// The cases and reports of dot. Your work is in dot.cu.
#include "driver.hpp"

#include "workload.hpp"

namespace {

constexpr int in_a_row = 10;

lab::Range even_slice(std::size_t n) { return lab::split(n, lab::rank_count(), lab::rank()); }

// The slices grow with the rank, and that of rank 0 is empty.
lab::Range growing_slice(std::size_t n) {
  const auto start = [&](std::size_t rank) {
    const std::size_t ranks = lab::rank_count();
    return n * (rank * rank - rank) / (ranks * ranks - ranks);
  };
  return {start(lab::rank()), start(lab::rank() + 1) - start(lab::rank())};
}

void reserve(std::size_t n) {
  const double bytes = static_cast<double>(even_slice(n).count) * sizeof(double);
  lab::reserve_and_bind(bytes, 2 * bytes);
}

void begin(std::size_t n, const char* slices) { lab::begin_case(format("n = %zu, %s", n, slices)); }

void run(lab::Arguments& arguments) {
  const std::size_t n = arguments.number("N", lab::sized(1 << 24, 100003), 1, 1ULL << 42);
  arguments.finish();
  reserve(n);
  begin(n, "over all ranks");
  const Workload work(even_slice(n), MPI_COMM_WORLD);
  if (lab::tracing()) return lab::trace([&] { work.result(); });

  lab::print_once(
      format("dot product of %zu doubles on %s\n", n, counted(lab::rank_count(), "rank").c_str()));
  for (int time = 1; time <= 5; ++time)
    lab::print_once(format("  run %d             %+.16e\n", time, work.result()));
  lab::print_once(format("  with more digits  %+.16Le\n", work.expected()));
  const double seconds =
      lab::slowest_median(lab::sized(5, 1), [&] { return work.time(lab::sized(in_a_row, 1)); });
  lab::print_once(format("%.3f ms, %.1f GB/s%s\n", seconds * 1e3,
                         2e-9 * static_cast<double>(n) * sizeof(double) / seconds,
                         lab::time_label().c_str()));
  lab::report_time(seconds);
}

void check() {
  lab::bind_to_gpu();
  const std::size_t large = lab::sized(16777259, 40009);
  const std::size_t sizes[] = {32, 1, 33, 256, 1009, 4096, 12289, large};
  for (const std::size_t n : sizes) {
    begin(n, "on each rank alone");
    Workload({0, n}, MPI_COMM_SELF).time(2);  // the second call finds the first one's sum
  }
  lab::needs_emulator("Whether the loads are coalesced, and each block adds to the sum once.");
  lab::needs_ranks(2, "With one, there is nothing to add over ranks.");
  if (lab::rank_count() == 1) return;
  for (const std::size_t n : {std::size_t{1009}, std::size_t{1}, large}) {
    begin(n, "over all ranks");
    Workload(even_slice(n), MPI_COMM_WORLD).time(2);
  }
  begin(large, "in slices that grow with the rank, from none");
  Workload(growing_slice(large), MPI_COMM_WORLD).time(2);
}

lab::Speed speed(MPI_Comm comm) {
  constexpr std::size_t n = 1 << 25;
  const Workload work({n * lab::rank_in(comm), n}, comm);
  const lab::Blas blas;
  constexpr int calls = 4;  // few, since an answer that adds up on the host takes 0.4 s for each
  return lab::share_of_limit(3, [&] { return work.time(calls); },
                             {"cublasDdot", [&] { return work.time_cublas(blas, calls); }});
}

lab::Technique judge_timeline(const lab::timeline::Events& events, std::size_t n) {
  std::size_t downloaded = 0;
  for (const auto& event : all_of_kind(events, lab::timeline::Kind::download)) {
    downloaded += event.bytes / sizeof(double);
    if (downloaded <= n / 32) continue;
    return lab::technique_fails(format("the copy at %s brings %zu values to the host",
                                       event.place.text().c_str(), downloaded),
                                "A copy to the host is far slower than reading the GPU's own "
                                "memory. Add up on the GPU, and copy only the sum.");
  }
  return lab::judge_many_blocks(events, "the products");
}

// Whatever the way, a block has only one value to hand on.
std::optional<lab::Technique> more_sums_than_blocks(const std::vector<lab::Traffic>& lines,
                                                    const lab::timeline::Events& events) {
  using Kind = lab::Traffic::Kind;
  std::size_t blocks = 0;
  for (const lab::timeline::Event& event : events) blocks += event.blocks;
  const auto loads = [](const lab::Traffic& line) {
    return line.kind == Kind::load && !line.is_shared ? line.threads : 0;
  };
  const auto busiest =
      std::max_element(lines.begin(), lines.end(),
                       [&](const auto& a, const auto& b) { return loads(a) < loads(b); });
  for (const lab::Traffic& line : lines) {
    if (line.is_shared || line.kind == Kind::load || line.kernel != busiest->kernel ||
        line.threads <= blocks)
      continue;
    return lab::technique_fails(
        format("the %s at %s runs %zu times, and there are %zu blocks", line.name().c_str(),
               line.where.c_str(), static_cast<std::size_t>(line.threads), blocks),
        "Each block should hand on one sum, since atomics on one address run one after another. "
        "Add up the block's warps through shared memory first, and let one thread add the result "
        "to `*sum`.");
  }
  return std::nullopt;
}

// A GPU shows only its timeline. The emulator also counts how the threads load and add.
lab::Technique technique() {
  const std::size_t n = lab::sized(1 << 22, 1 << 17);
  begin(n, "for the timeline");
  const Workload work({0, n}, MPI_COMM_SELF);
  const auto judge = [&](const auto& events, const auto& lines) {
    lab::Technique technique = judge_timeline(events, n);
    if (!technique.passed() || !lab::emulated()) return technique;
    technique.note += ", with coalesced loads and one sum for each";
    return technique.unless(lab::poor_global_access(lines))
        .unless(lab::contended_atomic(lines))
        .unless(more_sums_than_blocks(lines, events));
  };
  return lab::judge_with_traffic([&] { work.result(); }, judge);
}

void bench() {
  constexpr std::size_t n = 1 << 28;
  reserve(n);
  begin(n, "on one rank");
  const Workload work({0, n}, MPI_COMM_WORLD);
  const lab::Blas blas;
  lab::bench_against(
      "dot, 2^28 doubles", 9, {"dot", [&] { return work.time(in_a_row); }},
      {{"cublasDdot", [&] { return work.time_cublas(blas, in_a_row); }, lab::speed_at_least(1)}});
}

constexpr const char* usage =
    "[N]\n"
    "  N   elements, split over the ranks (default 2^24, and 100003 on the emulator)";

}  // namespace

int main(int argc, char** argv) {
  return lab::run_exercise(argc, argv,
                           {"dot", usage, run, check, speed, bench, technique, technique});
}
