// The command line and the report of pic. Your work is in pic.cu.
#include "driver.hpp"

#include <omp.h>
#include <strings.h>

#include <cinttypes>
#include <sstream>
#include <thread>

#include "checks.hpp"

namespace {

// OpenMP would give each rank a thread for every core that it may use.
void share_cores() {
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    omp_set_num_threads(std::clamp(cores / lab::size_of(lab::node_comm()), 1, omp_get_num_procs()));
}

bool is(const std::string& word, const char* name) { return strcasecmp(word.c_str(), name) == 0; }

Plan read_plan(lab::Arguments& arguments) {
  Plan plan = all_on_gpu;
  plan.tiled = !arguments.flag("--plain");
  std::istringstream names(arguments.option("--cpu").value_or(""));
  for (std::string name; std::getline(names, name, ',');) {
    bool is_known = false;
    for (const auto& [phase, side] :
         {std::pair{"deposit", &plan.deposit}, {"push", &plan.push}, {"shift", &plan.shift}}) {
      if (!is(name, phase) && !is(name, "all")) continue;
      *side = Side::cpu;
      is_known = true;
    }
    if (!is_known)
      throw lab::BadArgument("--cpu takes all, or some of deposit,push,shift, not \"" + name +
                             "\".");
  }
  return plan;
}

Size read_size(lab::Arguments& arguments) {
  const std::optional<std::string> planes = arguments.option("--planes");
  const std::string name = arguments.word(lab::sized("A", "tiny"));
  for (auto [known, size] :
       {std::pair{"tiny", size_tiny}, {"A", size_a}, {"B", size_b}, {"C", size_c}}) {
    if (!is(name, known)) continue;
    size.per_cell = arguments.integer("PER_CELL", size.per_cell, 1, 1000);
    if (!lab::sweeping()) size.planes = std::max(size.planes, lab::rank_count());
    if (planes) size.planes = static_cast<int>(lab::whole_number("--planes", *planes, 1, 2048));
    if (size.planes < lab::rank_count())
      throw lab::BadArgument("Each rank needs a plane: raise --planes.");
    return size;
  }
  throw lab::BadArgument("SIZE must be tiny, A, B or C, not \"" + name + "\".");
}

void need_tasks_of(const Plan& plan) {
  std::vector<int> tasks;
  if (plan.push == Side::gpu) tasks.push_back(1);
  if (plan.deposit == Side::gpu) tasks.push_back(2);
  if (plan.shift == Side::gpu && lab::rank_count() > 1) tasks.insert(tasks.end(), {3, 4});
  if (plan.deposit == Side::gpu && plan.tiled) tasks.push_back(7);
  if (plan.push == Side::gpu && plan.tiled) tasks.push_back(8);
  if (tasks.empty()) tasks.push_back(0);
  lab::needs_tasks(tasks.front(), tasks.back());
}

void print_phases(const Simulation& plasma, int steps, double seconds) {
  const Plan& plan = plasma.plan;
  const std::array sides{plan.shift, plan.deposit, plan.deposit, plan.push, plan.shift};
  std::string text = "phase     on   ms a step  share";
  text += (plan.uses(Side::gpu) ? lab::time_label() : "") + '\n';
  for (std::size_t phase = 0; phase < sides.size(); ++phase) {
    const double own = lab::sum_over(MPI_COMM_WORLD, plasma.seconds[phase]) / lab::rank_count();
    if (phase == sorting && own == 0) {
      text += "sort      none in these steps\n";
      continue;
    }
    text +=
        format("%-9s %s %10.3f %5.0f%%\n", phase_names[phase],
               sides[phase] == Side::cpu ? "CPU" : "GPU", own * 1e3 / steps, 100 * own / seconds);
  }
  lab::print_once(text + format("%-13s %10.3f\n", "whole step", seconds * 1e3 / steps));
}

// A profile of the CPU version has the loading too. It would dwarf a GPU's steps.
void trace(Simulation& plasma, int steps) {
  const bool uses_gpu = plasma.plan.uses(Side::gpu);
  (uses_gpu ? lab::trace : lab::trace_host)([&] {
    Totals start{};
    if (uses_gpu) {
      plasma.load(lab::case_random());
      start = totals_of(plasma);
      plasma.particles(plasma.plan.shift);
    }
    lab::watched("pic", [&] {
      if (!uses_gpu) plasma.load(lab::case_random());
      for (int step = 0; step < steps; ++step) plasma.step();
    });
    if (uses_gpu) require_conserved(plasma, start);
  });
}

void run(lab::Arguments& arguments) {
  share_cores();
  const Plan plan = read_plan(arguments);
  const bool is_slow = lab::emulated() && plan.uses(Side::gpu);
  const int steps = arguments.integer_option("--steps", is_slow ? 3 : 10, 1, 100000);
  const Size size = read_size(arguments);
  arguments.finish();
  if (plan.uses(Side::gpu) || lab::sweeping()) lab::bind_to_gpu();
  if (is_slow && size.particles() > 1e6)
    throw lab::BadArgument(
        "The emulator takes a million particles at most. Use tiny, or --cpu all.");
  Simulation::require_memory(size, lab::rank_count(), plan);

  begin(counted(steps, "step"), size, lab::rank_count());
  need_tasks_of(plan);
  Simulation plasma(size, MPI_COMM_WORLD, plan);
  if (lab::tracing()) return trace(plasma, steps);
  lab::print_once(format("%.0f particles in %d planes of %d x %d cells, on %s of %s\n",
                         size.particles(), size.planes, size.nx, size.ny,
                         counted(lab::rank_count(), "rank").c_str(),
                         counted(omp_get_max_threads(), "thread").c_str()));
  plasma.load(lab::case_random());
  const Totals start = totals_of(plasma);
  plasma.particles(plan.shift);
  plasma.step();  // takes the memory, and loads the kernels
  plasma.seconds = {};
  lab::barrier();
  const double seconds = lab::max_over_ranks(lab::host_seconds([&] {
    for (int step = 0; step < steps; ++step) plasma.step();
  }));
  const Totals end = require_conserved(plasma, start);
  print_phases(plasma, steps, seconds);
  lab::print_once(
      format("Particles and charge are conserved. Field energy %.6e, checksum %016" PRIx64 "\n",
             field_energy(plasma), end.state));
  lab::report_scaling(seconds);
}

constexpr const char* usage =
    "[SIZE] [PER_CELL] [--cpu PHASES] [--plain] [--steps N] [--planes N]\n"
    "  SIZE          A, B or C, with planes of 192, 384 or 768 cells a side; tiny for the "
    "emulator\n"
    "  PER_CELL      particles in a cell: 20, or 96 for less noise\n"
    "  --cpu PHASES  leave these on the CPU: all, or some of deposit,push,shift\n"
    "  --plain       deposit and push without tiles, and sort only when holes fill the array\n"
    "  --steps N     timed steps, after one that is not (10, or 3 on the emulator)\n"
    "  --planes N    round the torus (8, or one for each rank)";

}  // namespace

int main(int argc, char** argv) {
  const auto check_all = [] {
    share_cores();
    check();
  };
  return lab::run_exercise(argc, argv,
                           {"pic", usage, run, check_all, speed, bench, technique, technique});
}
