// A checkout on the practice cluster, which is a real Slurm.
#pragma once

#include "support/checkout.hpp"

inline const Outcome& cluster_trial() {
  static const Outcome outcome = shell("slurm/practice/cluster.sh true");
  return outcome;
}

#define NEED_CLUSTER() \
  if (cluster_trial().status == 77) SKIP(cluster_trial().output)

class Cluster : public Checkout {
 public:
  // Runs the script in bash on the login node of a fresh cluster. There,
  //   finish JOB     waits for the job, and prints its output and its state
  //   job ARGUMENTS  is sbatch and then finish
  //   when COMMAND   waits until COMMAND succeeds
  Outcome login(const std::string& script) const {
    const char* cache = std::getenv("LAB_CACHE");  // the cluster drops the course's variables
    write_file(*this / "login.sh",
               "export LAB_CACHE=" + quote(cache != nullptr ? cache : "") + R"sh(
      when() { until eval "$1" >/dev/null 2>&1; do sleep 0.2; done; }
      finish() {
        when "! squeue -h -j $1 | grep ."
        cat ./*."o$1"
        squeue -h -t all -j "$1" -o '%j in %P is %T'
      }
      job() { local id; id=$(sbatch --parsable "$@") && finish "$id"; }
    )sh" + script);
    return shell(
        "unset BUILD; timeout -k 5 600 slurm/practice/cluster.sh bash login.sh </dev/null");
  }

  // A site file for this cluster, with more lines.
  void write_site(const std::string& name, const std::string& lines) const {
    write_file(*this / name, read_file("slurm/practice/site.conf") + lines);
  }
};

// What a script printed after `echo "@name"`, up to the next such line.
inline Outcome part(const Outcome& whole, const std::string& name) {
  const std::size_t start = whole.output.find('@' + name + '\n');
  INFO(whole.output);
  REQUIRE(start != std::string::npos);
  const std::string rest = whole.output.substr(start);
  return {whole.status, rest.substr(0, rest.find("\n@")) + '\n'};
}
