// The cases and reports of newton_overlap. Your work is in newton_overlap.cu.
#include "driver.hpp"

#include "workload.hpp"

namespace {

constexpr int usual_iterations = 5;

// The limit of the link: `n` values each way at once between pinned memory and the device, in
// pieces.
class BareCopy {
 public:
  explicit BareCopy(std::size_t n) : pieces_(lab::groups_for(n, 32 * mebibyte)), n_(n / pieces_) {}

  double operator()() const {
    double seconds = 0;
    for (std::size_t piece = 0; piece < pieces_; ++piece) seconds += probe_.both();
    return seconds;
  }

 private:
  lab::PinnedBuffer<double> filled() const {
    lab::PinnedBuffer<double> values(n_);
    lab::NewtonProblem(lab::case_random(), n_).fill(values);
    return values;
  }

  std::size_t pieces_;
  std::size_t n_;
  lab::PinnedBuffer<double> source_ = filled();
  lab::PinnedBuffer<double> destination_{n_};
  lab::CopyProbe probe_{source_, destination_, source_.bytes()};
};

void reserve(std::size_t total, std::size_t budget) {
  const double bytes = static_cast<double>(my_count(total, MPI_COMM_WORLD)) * sizeof(double);
  // Only the budget has to fit, so nothing else refuses it.
  if (lab::emulated() && total * sizeof(double) > 256 * mebibyte)
    throw lab::BadArgument("On the emulator, DATA is at most 256.");
  lab::reserve_and_bind(2 * bytes, std::min(bytes, static_cast<double>(budget)));
}

void run(lab::Arguments& arguments) {
  const int iterations = arguments.integer_option("--iterations", usual_iterations, 1, 100000);
  const std::size_t data = arguments.number("DATA", lab::sized(512, 8), 1, 1 << 30) * mebibyte;
  const std::size_t budget = arguments.number("BUDGET", lab::sized(64, 1), 1, 1 << 30) * mebibyte;
  arguments.finish();
  const std::size_t total = data / sizeof(double);
  reserve(total, budget);

  const std::string title =
      format("%zu MiB of pageable data through %zu MiB of device memory a rank", data / mebibyte,
             budget / mebibyte);
  lab::begin_case(title);
  Workload work(total, budget, iterations, MPI_COMM_WORLD);
  if (lab::tracing()) return lab::trace([&] { work.ring(); });
  lab::print_once("newton_overlap: " + title + '\n');
  lab::print_in_rank_order(format("rank %d : %zu values, %s\n", lab::rank(), work.size(),
                                  counted(lab::host_threads(), "host thread").c_str()));
  if (lab::emulated()) {
    const double seconds = lab::max_over_ranks(work.ring());
    lab::report_time(seconds);
    return lab::print_once(format("residual : %.6e\ntotal : %.6f%s\n", work.residual(), seconds,
                                  lab::time_label().c_str()));
  }
  const auto t =
      lab::medians_in_turn(3, {[&] { return work.ring(); }, [&] { return work.plain(); }});
  const double ring = lab::max_over_ranks(t[0]);
  const double plain = lab::max_over_ranks(t[1]);
  lab::report_time(ring);
  lab::print_once(format("residual : %.6e\nplain : %.6f\ntotal : %.6f\nspeed-up : %.2f\n",
                         work.residual(), plain, ring, plain / ring));
}

void check() {
  lab::bind_to_gpu();
  struct Case {
    std::size_t total, budget;
    int iterations;
    const char* pitfall = "";
  };
  const auto size = lab::sized<std::size_t>;
  const char* with_one_chunk = "that no chunks are left in the ring when `sum` is copied back.";
  const char* with_many =
      "that a chunk starts at 0 in its slot, and that a slot is collected before it is refilled.";
  // After one or two iterations the residual is large, and shows every element and rank. In the
  // last case the kernel is so slow that a host which does not wait for it overtakes it.
  const Case cases[] = {{101, 64 << 10, 1, with_one_chunk},
                        {1009, 1 << 10, 2, with_many},
                        {1, 1 << 10, 1},
                        {4096, 4104, 1},
                        {100003, 100000, 5},
                        {size(4194301, 262139), size(4 * mebibyte, mebibyte / 4), 5},
                        {size(262147, 4099), size(mebibyte / 4, 4096), 500}};
  for (const auto& [total, budget, iterations, pitfall] : cases) {
    lab::begin_case(format("%s in all, a budget of %zu bytes, %s", counted(total, "value").c_str(),
                           budget, counted(iterations, "iteration").c_str()),
                    pitfall);
    Workload(total, budget, iterations, MPI_COMM_WORLD).ring();
  }
  lab::begin_case("each rank alone, with MPI_COMM_SELF as `comm`");
  Workload(1009, 2 << 10, 1, MPI_COMM_SELF).ring();
  lab::needs_ranks(2, "With one, there is nothing to add over ranks.");
}

lab::Speed speed(MPI_Comm comm) {
  Workload work(512 * mebibyte / sizeof(double), 64 * mebibyte, usual_iterations, comm);
  const BareCopy bare(work.size());
  const auto t = lab::medians_in_turn(
      3, {[&] { return work.ring(); }, std::cref(bare), [&] { return work.two_host_copies(); }});
  // The ranks finish together, so the one with the most data sets the limit.
  double limit = std::max(t[1], t[2]);
  MPI_CHECK(MPI_Allreduce(MPI_IN_PLACE, &limit, 1, MPI_DOUBLE, MPI_MAX, comm));
  return {limit / t[0], t[1] > t[2] ? "a bare two-way copy" : "two copies on the host"};
}

// On a GPU the kernels outlast the copies, even with one core to fill the pinned buffers.
lab::Technique technique() {
  const auto total = lab::sized<std::size_t>(1 << 23, 1 << 16);
  const std::size_t budget = total * sizeof(double) / 4;
  const int iterations = lab::sized(2000, 1);
  lab::begin_case(format("the timeline, %zu values, a budget of %zu bytes", total, budget));
  if (lab::rank() != 0) return lab::wait_for_technique();
  Workload work(total, budget, iterations, MPI_COMM_SELF);
  const char* on_waits =
      "Collect a slot just before you use it again, and wait for nothing else, so that the "
      "other slots work meanwhile.";
  return lab::judge_technique(
      [&] { work.ring(); },
      [&](const auto& events) { return lab::judge_copies_advising(events, on_waits); });
}

void bench() {
  constexpr std::size_t total = 2048 * mebibyte / sizeof(double);
  constexpr std::size_t budget = 256 * mebibyte;
  reserve(total, budget);
  lab::begin_case("2 GiB");
  Workload work(total, budget, usual_iterations, MPI_COMM_WORLD);
  const BareCopy bare(total);
  lab::bench_against(
      "newton_overlap, 2 GiB pageable through 256 MiB, " +
          counted(lab::host_threads(), "host thread"),
      5, {"ring", [&] { return work.ring(); }},
      {{"plain copy, solve, copy", [&] { return work.plain(); }, lab::speed_at_least(3)},
       {"bare two-way copy", std::cref(bare), lab::speed_at_least(0.65)},
       {"two copies on the host", [&] { return work.two_host_copies(); }}});
}

constexpr const char* usage =
    "[DATA [BUDGET]] [--iterations N]\n"
    "  DATA           MiB of pageable data, over all ranks (default 512; 8 on the emulator)\n"
    "  BUDGET         MiB of device memory that each rank may hold (default 64; 1 on the "
    "emulator)\n"
    "  --iterations   Newton iterations (default 5)";

}  // namespace

int main(int argc, char** argv) {
  return lab::run_exercise(argc, argv,
                           {"newton_overlap", usage, run, check, speed, bench, technique});
}
