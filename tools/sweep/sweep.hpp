// A scaling sweep's times, as a table and as a plot.
#pragma once

#include <istream>
#include <string>
#include <vector>

struct Run {
  int ranks, nodes, gpus;
  double seconds;
};

struct Sweep {
  std::string title;
  bool is_weak;  // each rank has its own work, so the total grows with the ranks
  bool emulated;
  std::vector<Run> runs;  // by rising rank count; at least one

  // Work in a given time, over the first run's.
  double speed_up(const Run& run) const {
    return runs[0].seconds / run.seconds * (is_weak ? ideal(run) : 1);
  }
  double ideal(const Run& run) const { return static_cast<double>(run.ranks) / runs[0].ranks; }
  double top() const;  // of all speed-ups and ideals
  std::string heading() const { return title + (is_weak ? ": weak scaling" : ": strong scaling"); }
  std::string caveat() const;  // why these times say nothing of scaling, or empty
};

// From the CSV file that lab::report_time writes.
std::vector<Run> read_runs(std::istream& csv);

std::string as_table(const Sweep& sweep);
std::string as_svg(const Sweep& sweep);
