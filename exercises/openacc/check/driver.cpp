// The cases and reports of openacc. Your work is in openacc.cu.
#include "driver.hpp"

#include "roofline.hpp"

namespace {

constexpr int timed_side = 8192;
constexpr Goal timed_goal{0, 2000, 100};

Offload offload = Offload::works;

const char* lacking() {
  return lab::emulated() ? "that needs g++, whose directives the emulator runs"
                         : "that needs nvc++, or g++ with its offload-nvptx package";
}

const char* way_to_device() { return lab::emulated() ? "CXX=g++" : "BACKEND=emulator"; }

void start() {
  lab::needs_tasks(0, 0);
  lab::bind_to_gpu();
  offload = start_openacc(lab::rank_in(lab::node_comm()), lab::placements()[lab::rank()].device);
}

void reserve(double cells) {
  lab::require_host_memory(Workload::host_bytes(cells));
  lab::require_device_memory(Workload::device_bytes(cells));
}

Workload begin(const std::string& what, int nx, int ny, bool pinned = false) {
  lab::begin_case(format("%s, %d x %d", what.c_str(), nx, ny));
  return {nx, ny, pinned || offload != Offload::works};
}

void run(lab::Arguments& arguments) {
  const bool for_roofline = arguments.flag("--roofline");
  start();
  const bool is_fast = offload == Offload::works && !lab::emulated();
  const int usual = is_fast || for_roofline ? 4096 : lab::sized(512, 64);
  const int side = arguments.integer("SIDE", usual, 3, 32768);
  const int looks = arguments.integer("LOOKS", lab::tracing() ? 1 : 2, 1, 10000);
  arguments.finish();
  const Goal goal{0, looks * timed_goal.sweeps_per_look, timed_goal.sweeps_per_look};
  reserve(1.0 * side * side);
  if (for_roofline && lab::rank_count() > 1) throw lab::BadArgument("--roofline needs NP=1.");
  Workload work = begin(counted(goal.most_sweeps, "sweep"), side, side, is_fast);
  if (offload != Offload::works) {
    lab::print_once(offload == Offload::fell_back
                        ? "OpenACC finds no GPU, so the loops run on the host.\n"
                        : format("The loops run on the host. For the device, %s.\n", lacking()));
  }
  if (for_roofline) return print_roofline(work, goal, is_fast);
  if (lab::tracing()) return lab::trace([&] { work.solve(goal); });

  if (is_fast) work.solve({0, 2, 2});  // loads the kernels
  const Workload::Solved solved = work.solve(goal);
  lab::print_in_rank_order(format("rank %d on GPU %d: residual %.6e, energy %.6e\n", lab::rank(),
                                  lab::placements()[lab::rank()].device, solved.residual,
                                  solved.energy));
  const double seconds = lab::max_over_ranks(solved.seconds);
  lab::print_once(format("%d sweeps of %d x %d on each rank: %.1f ms, or %.3f ms a sweep%s\n",
                         solved.sweeps, side, side, seconds * 1e3, seconds * 1e3 / solved.sweeps,
                         lab::time_label().c_str()));
  lab::report_time(seconds);
}

// People differ on whether a comparison or a factor of 4 is a flop, but not on the bytes.
void check_costs() {
  lab::begin_case("`costs_of_a_cell`");
  lab::needs_tasks(1, 1);
  const auto require = [](const char* loop, Cost got, Cost expected) {
    const std::string what =
        format("For `%s`, you count %g flops and %g bytes.", loop, got.flops, got.bytes);
    lab::expect(got.bytes == expected.bytes, what,
                format("The bytes are too %s. Count 8 for each whole array that the loop reads or "
                       "writes. A neighbour or a source is in the cache, and costs none.",
                       got.bytes < expected.bytes ? "few" : "many"));
    lab::expect(std::abs(got.flops - expected.flops) <= 0.25 * expected.flops, what,
                format("The flops are too %s. Count each +, - and * of doubles, but no arithmetic "
                       "on indices. In `add_sources`, count them once for each source.",
                       got.flops < expected.flops ? "few" : "many"));
  };
  for (const int sources : {source_count, 3}) {
    const Costs got = costs_of_a_cell(sources);
    const Costs expected = reference::costs(sources);
    require("add_sources", got.add_sources, expected.add_sources);
    require("relax", got.relax, expected.relax);
    require("residual", got.residual, expected.residual);
  }
}

void check_selection() {
  lab::begin_case("`select_gpu` on pretend nodes");
  lab::needs_tasks(2, 2);
  for (const auto& [local_rank, gpus] : {std::pair{0, 1}, {1, 4}, {3, 4}, {4, 3}, {2, 1}}) {
    const std::optional<int> device = pretend_selection(local_rank, gpus);
    lab::expect(
        device == local_rank % gpus,
        format("On a node with %s, local rank %d should take GPU %d, and takes %s.",
               counted(gpus, "GPU").c_str(), local_rank, local_rank % gpus,
               device ? std::to_string(*device).c_str() : "none"),
        "Without acc_set_device_num, all ranks share GPU 0. Ranks beyond the last GPU start "
        "again at the first.");
  }
}

void check() {
  start();
  check_costs();
  check_selection();
  begin("2 sweeps", 7, 5).solve({0, 2, 2});
  begin("one inner cell", 3, 3).solve({0, 2, 2});
  begin("6 sweeps", 3, 101).solve({0, 6, 2});
  begin("8 sweeps", lab::sized(2003, 53), lab::sized(1009, 31)).solve({0, 8, 4});
  Workload work = begin("to a goal", 37, 23);
  const int sweeps = work.solve(work.reached_at(3, 4)).sweeps;
  lab::expect(sweeps == 12, format("The goal is reached after 12 sweeps, not %d.", sweeps));
  if (offload != Offload::works) {
    lab::add_caveat("The loops ran on the host, so their data clauses and waits are not checked.",
                    way_to_device());
  }
}

lab::Technique technique() {
  if (offload == Offload::not_compiled)
    return lab::technique_not_judged(lacking(), way_to_device());
  if (offload == Offload::fell_back) {
    return lab::technique_fails(
        "every loop fell back to the host: CUDA has a GPU, and OpenACC's runtime finds none",
        "Your file is not at fault. With GCC, libgomp-plugin-nvptx.so.1 is missing on this node, "
        "or belongs to another libgomp.");
  }
  constexpr Goal goal{0, 12, 4};
  Workload work = begin("the timeline", lab::sized(4096, 80), lab::sized(4096, 70), true);
  return lab::judge_technique(
      [&] { work.solve(goal); },
      [&](const auto& events) { return judge_solve(events, work.cells(), goal.most_sweeps); });
}

lab::Speed speed(MPI_Comm comm) {
  if (offload != Offload::works) return {std::nullopt, "the loops ran on the host"};

  // The large plate is 160 times the work. That would pass the time limit for an answer that moves
  // its arrays in every sweep, and for any answer on a laptop's GPU.
  Workload small(2048, 2048, true);
  constexpr Goal few{0, 100, 100};
  small.solve(few);
  const double copy = small.time_copy(few);
  const double share = copy / small.solve(few).seconds;
  if (lab::sum_over(comm, static_cast<double>(share < 0.05 || 160 * copy > 3)) > 0)
    return {share, "a device copy of its bytes, on a small plate"};
  Workload work(timed_side, timed_side, true);
  static constexpr Goal goal{0, 1000, 100};
  return lab::share_of_limit(1, [&] { return work.solve(goal).seconds; },
                             {"a device copy of its bytes", [&] { return work.time_copy(goal); }});
}

void bench() {
  start();
  lab::print_bench_heading(format("openacc, %d^2 doubles, %d sweeps with the data region's copies",
                                  timed_side, timed_goal.most_sweeps));
  if (offload != Offload::works) return lab::print_once(format("  left out: %s\n", lacking()));
  reserve(1.0 * timed_side * timed_side);
  lab::begin_case("the timed runs");
  Workload work(timed_side, timed_side, true);
  const auto t = lab::medians_in_turn(3, {[&] { return work.solve(timed_goal).seconds; },
                                          [&] { return work.time_copy(timed_goal); }});
  lab::print_bench_row({"solve", t[0]}, {"device copy of its bytes", t[1]},
                       lab::speed_at_least(0.8));
}

constexpr const char* usage =
    "[SIDE] [LOOKS] [--roofline]\n"
    "  SIDE        of each rank's square plate, in cells\n"
    "  LOOKS       at the residual, each after 100 sweeps\n"
    "  --roofline  profile the loops on the CPU, and place them under this machine's roofs";

}  // namespace

int main(int argc, char** argv) {
  return lab::run_exercise(argc, argv, {"openacc", usage, run, check, speed, bench, technique});
}
