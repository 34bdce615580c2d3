// The cases and reports of jacobi. Your work is in jacobi.cu.
#include "driver.hpp"

#include "model.hpp"
#include "picture.hpp"
#include "solvers.hpp"

namespace {

const char* path_name(bool cuda_aware) { return cuda_aware ? "CUDA-aware" : "staged"; }

Problem begin(const std::string& what, int rows, int cols, int ranks, bool cuda_aware) {
  return begin_problem(what, rows, cols, ranks, std::string(", ") + path_name(cuda_aware));
}

double figure(lab::Arguments& arguments, const std::string& name, const char* fallback) {
  const std::string text = arguments.option(name).value_or(fallback);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end == '\0' && value >= 0.001 && value <= 100000) return value;
  throw lab::BadArgument(name + " must be a number from 0.001 to 100000, not \"" + text + "\".");
}

void run(lab::Arguments& arguments) {
  const bool model = arguments.flag("--model");
  const bool staged = arguments.flag("--staged");
  const auto picture = arguments.option("--picture");
  const Network network{figure(arguments, "--latency", "2") * 1e-6,
                        figure(arguments, "--bandwidth", "25") * 1e9};
  const Size size = read_size(arguments, lab::sized(4096, 96), lab::sized(100, 20));
  const auto [rows, cols, steps] = size;
  const std::string path = picture ? lab::picture_path(*picture) : "";
  if (model && (lab::emulated() || lab::rank_count() > 1))
    throw lab::BadArgument("--model measures one rank on a real GPU.");

  reserve(size);
  const bool cuda_aware = !staged && !model && lab::mpi_takes_device_memory();
  const Problem problem = begin(counted(steps, "step"), rows, cols, lab::rank_count(), cuda_aware);
  if (model) return lab::print_once(scaling_model(problem, network));
  Workload work(problem, MPI_COMM_WORLD, by_mpi(cuda_aware));
  if (lab::tracing())
    return lab::trace([&] { work.solve(all_hidden(), size.steps, size.checked_steps()); });
  lab::print_once(format("Jacobi on %d x %d floats, %s, %s\n", rows, cols,
                         counted(lab::rank_count(), "rank").c_str(), path_name(cuda_aware)));
  print_times(work, size, {in_turn(), halos_hidden(), all_hidden()});
  if (picture) save_picture(path, problem, work);
}

struct Shape {
  int rows, cols, most_ranks;
  bool is_steady = false;
};

void check_on(const std::vector<Shape>& shapes, bool cuda_aware, const std::string& what,
              const std::function<void(Workload&)>& check_one) {
  for (const auto& [rows, cols, most_ranks, is_steady] : shapes) {
    const int ranks = std::min({lab::rank_count(), rows, most_ranks});
    Problem problem = begin(what, rows, cols, ranks, cuda_aware);
    problem.is_steady = is_steady;
    const auto on_team = [&](MPI_Comm comm) {
      Workload work(problem, comm, by_mpi(cuda_aware));
      check_one(work);
    };
    lab::on_first_ranks(ranks, on_team, cuda_aware);
  }
}

void check_exchange(const Workload& work) {
  lab::needs_tasks(1, work.slab().cuda_aware ? 2 : 3);
  work.check_exchange(
      [&](float* field, cudaStream_t stream) { exchange(work.slab(), field, stream); });
}

void check_steps(Workload& work, int steps) {
  lab::needs_tasks(0, 0);
  const OwnedLanes lanes(create_edge_stream());
  lab::needs_tasks(4, 6);
  work.check_steps(steps, [&](const Batch& batch) {
    for (int s = 0; s < steps; ++s)
      step(work.slab(), lanes, batch.from(s), batch.to(s), batch.sums + s);
  });
}

void check() {
  lab::bind_to_gpu();
  const int all = lab::rank_count();
  const Shape usual{8 * all + 5, 37, all};
  // With two ranks both neighbours are the same, and with one they are the rank itself. Then come
  // slabs of one and two rows, and rows too long for MPI to buffer.
  const std::vector<Shape> shapes{usual,     {13, 5, 2},
                                  {7, 3, 1}, {all + 1, 67, all},
                                  {1, 9, 1}, {2 * all + 1, lab::sized(100003, 1031), all}};
  const Shape large{lab::sized(4099, 41), lab::sized(2053, 131), all};  // kernels can be overtaken

  std::vector<bool> paths{false};
  if (lab::mpi_takes_device_memory()) paths.insert(paths.begin(), true);
  for (const bool cuda_aware : paths) check_on(shapes, cuda_aware, "`exchange`", check_exchange);
  check_on(shapes, false, "one `step`", [](Workload& work) { check_steps(work, 1); });
  for (const bool cuda_aware : paths)
    check_on({usual, shapes[3], large}, cuda_aware, "`step` 3 times",
             [](Workload& work) { check_steps(work, 3); });
  check_on({usual}, false, "`solve` for 1 step",
           [](Workload& work) { work.solve(all_hidden(), 1, 1); });
  for (const bool cuda_aware : paths) {
    check_on({usual, shapes[1], large}, cuda_aware, "`solve` for 4 steps",
             [](Workload& work) { work.solve(all_hidden(), 4, 4); });
  }
  check_on({usual}, false, "`solve` to a tolerance",
           [](Workload& work) { work.solve(all_hidden(), 12, 12, work.tolerance_for(4)); });
  check_on({{usual.rows, usual.cols, all, true}}, false,
           "`solve` where a norm equals the tolerance",
           [](Workload& work) { work.solve(all_hidden(), 6, 6, 0); });

  lab::needs_ranks(3, "With fewer, both neighbours are the same rank.");
  lab::needs_cuda_aware_mpi("The CUDA-aware path");
  if (paths.size() == 2) lab::needs_emulator("Whether the CUDA-aware path overlaps the interior.");
}

lab::Speed speed(MPI_Comm comm) {
  Workload work({lab::case_random(), timed_rows * lab::size_of(comm), timed_rows}, comm,
                by_mpi(false));
  return share_of_copy(work, all_hidden());
}

void bench_all() {
  reserve(bench_sizes[0]);
  constexpr double goals[] = {0.88, 0.9, 0};  // for each size
  for (const Size& size : bench_sizes) {
    Workload work(begin("the timed runs", size.rows, size.cols, 1, false), MPI_COMM_WORLD,
                  by_mpi(false));
    Solver solver = all_hidden();
    solver.name = "all hidden";
    bench("jacobi", work, size, solver,
          {each_step(work, in_turn(), size.steps),
           each_step(work, halos_hidden(), size.steps),
           {"device copy", [&] { return work.time_copy(size.steps); },
            lab::speed_at_least(goals[&size - bench_sizes])}});
  }
}

constexpr const char* usage =
    "[ROWS [COLS [STEPS]]] [--staged] [--picture FILE.bmp] [--model]\n"
    "  ROWS, COLS    of the whole field (default 4096, and 96 on the emulator; as many columns)\n"
    "  STEPS         (default 100, and 20 on the emulator)\n"
    "  --staged      go through the host even with a CUDA-aware MPI\n"
    "  --picture     save the field after the last step, and keep an earlier picture\n"
    "  --model       predict the time on up to 1024 GPUs, for a network with\n"
    "                --latency MICROSECONDS (default 2) and --bandwidth GB_PER_S (default 25)";

}  // namespace

int main(int argc, char** argv) {
  return lab::run_exercise(argc, argv, {"jacobi", usage, run, check, speed, bench_all, technique});
}
