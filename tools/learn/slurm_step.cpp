#include "slurm_step.hpp"

#include <cstdlib>

#include "system.hpp"

namespace learn {
namespace {

int at_least_one(int number) { return number > 1 ? number : 1; }

int number_in(const char* name) { return std::atoi(variable(name).c_str()); }

// Where the 2 of "a100:2" starts. The text's size, if it ends in no number.
std::size_t start_of_last_number(const std::string& text) {
  return text.find_last_not_of(decimal_digits) + 1;
}

struct TasksOnNode {
  int fewest = 0;
  int most = 1;
};

// From a list such as 2(x3),1.
TasksOnNode tasks_on_node() {
  TasksOnNode tasks;
  for (const std::string& nodes : split(variable("SLURM_TASKS_PER_NODE", "1"), ",")) {
    const int count = std::atoi(nodes.c_str());
    if (tasks.fewest == 0 || count < tasks.fewest) tasks.fewest = count;
    if (count > tasks.most) tasks.most = count;
  }
  return tasks;
}

// A step on some of the job's nodes would ask for all of its --gpus there, and be refused.
void count_gpus_by_node() {
  const std::string gpus = variable("SLURM_GPUS");
  const std::size_t count = gpus.rfind(':') + 1;
  if (count == gpus.size() || count != start_of_last_number(gpus)) return;
  const int each = at_least_one(std::atoi(&gpus[count]) / nodes_of_job());
  setenv("SLURM_GPUS_PER_NODE", (gpus.substr(0, count) + std::to_string(each)).c_str(), 1);
  unsetenv("SLURM_GPUS");
}

// srun spreads even two ranks over all of the job's nodes. An mpiexec fills one node first.
void use_fewest_nodes(int ranks) {
  const int on_node = tasks_on_node().most;
  const int nodes = (ranks + on_node - 1) / on_node;
  if (ranks >= number_in("SLURM_NTASKS") || nodes > number_in("SLURM_JOB_NUM_NODES")) return;
  count_gpus_by_node();
  for (const char* name : {"SLURM_JOB_NUM_NODES", "SLURM_NNODES"})
    setenv(name, std::to_string(nodes).c_str(), 1);
  unsetenv("SLURM_NTASKS_PER_NODE");
}

// Slurm 23.11 and later say "gres/gpu=1" or "gres/gpu:a100:1" in SLURM_TRES_PER_TASK.
std::string gpus_per_task() {
  for (const std::string& resource : split(variable("SLURM_TRES_PER_TASK"), ",")) {
    if (starts_with(resource, "gres/gpu") || starts_with(resource, "gres:gpu")) return resource;
  }
  return variable("SLURM_GPUS_PER_TASK");
}

// An mpiexec starts one task on each node, whose children are the ranks. That task needs all of its
// node's GPUs.
void unbind_gpus() {
  const std::string each = gpus_per_task();
  const std::size_t count = start_of_last_number(each);
  if (count == each.size()) return;
  const int gpus = tasks_on_node().fewest * std::atoi(&each[count]);
  setenv("SLURM_GPUS_PER_NODE", std::to_string(gpus).c_str(), 1);
  for (const char* name :
       {"SLURM_GPUS_PER_TASK", "SLURM_TRES_PER_TASK", "SLURM_GPU_BIND", "SLURM_TRES_BIND"})
    unsetenv(name);
}

}  // namespace

int nodes_of_job() { return at_least_one(number_in("SLURM_JOB_NUM_NODES")); }

void prepare_step(int ranks, bool with_srun) {
  setenv("SLURM_EXPORT_ENV", "ALL", 1);  // also after sbatch --export=NONE
  // A step then gets what the job has, also where a --gres has raised the script's --gpus-per-node.
  unsetenv("SLURM_GPUS_PER_NODE");
  // One failed rank ends the others, also where a site's own launcher calls srun.
  set_default("SLURM_KILL_BAD_EXIT", "1");
  if (with_srun) {
    const std::string cpus = variable("SLURM_CPUS_PER_TASK");
    if (!cpus.empty()) set_default("SRUN_CPUS_PER_TASK", cpus);
    use_fewest_nodes(ranks);
  } else {
    count_gpus_by_node();
    unbind_gpus();
    // Or MPICH replaces each node's GPU numbers with those of the first.
    set_default("HYDRA_ENV", "none");
  }
}

}  // namespace learn
