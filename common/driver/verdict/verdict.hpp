// The outcome of a check, and its three forms: for a person, as a table row, and as a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driver/technique/technique.hpp"
#include "driver/verdict/owed.hpp"
#include "driver/verdict/tasks.hpp"
#include "status/failure.hpp"

namespace lab {

struct Speed {
  std::optional<double> share;  // of a limit measured in the same run; none if not judged
  std::string note;             // what the limit is, or why there is no share
};

// The emulator's part of a check on a GPU. It comes from another process, so it is kept as text.
struct Findings {
  std::string status;        // pass, fail or not_judged
  std::string summary;       // the cases passed, the case that failed, or why it was not judged
  std::string details = {};  // of a failure
  std::string failure_json = "null";
  std::optional<std::uint64_t> seed = {};
  int line = 0;  // of the failure, if that is in the learner's file
  Technique technique = {};
  bool settles = false;       // what a GPU owes to the emulator
  std::string way_out = {};   // what the learner can do if it was not judged
  std::string settings = {};  // for make, with which it is judged
};

struct Verdict {
  std::string exercise;
  bool emulated = false;
  std::string file;          // the learner's
  std::string file_as_seen;  // from the folder in which make was typed
  std::string answer_sum;
  std::string device;  // empty until one is found
  int ranks = 1;
  std::uint64_t seed = 0;
  long long time_limit = 0;    // in seconds, for each case
  int cases = 0;               // begun so far
  std::string last_case;       // the one that failed, if any did
  std::vector<Owed> left_out;  // by the driver
  std::optional<Failure> failure;
  std::optional<Task> open_task;
  std::optional<Findings> findings;
  Technique technique;
  Speed speed;
  std::string hint_command;  // empty where hints do not apply
  std::string trace_command;
  std::string command;  // of make, for this check
  std::string repeat_command;

  // A bad argument or machine says nothing about the answer.
  bool judged() const { return !failure || exit_status(failure->fault) == 1; }
  bool correct() const { return !failure && !(findings && findings->status == "fail"); }
  bool failed() const { return !correct() || technique.status == Technique::Status::fail; }
  bool passed() const { return !failed() && owed().empty(); }

  // The line of the learner's file at which the check failed, or 0.
  int failed_line() const;

  // What a check that has not failed could not judge.
  std::vector<Owed> owed() const;
};

// The last case of a check on a GPU. The grader knows it by this name.
inline constexpr const char* timed_case = "the timed runs";

// The timed runs are far larger than the cases that passed before them, so a right answer with a
// poor technique can use up their time. If the emulator has named that technique, it replaces the
// failure. Any other failure stays.
void allow_for_slowness(Verdict& verdict);

// The open task and, of a failure in this process: what happened, where, and the likely cause.
std::string describe_failure(const Verdict& verdict, std::size_t indent);

std::string as_text(const Verdict& verdict);
std::string as_row(const Verdict& verdict);

// Version 1 of the result file, described in docs/checking.md.
std::string as_json(const Verdict& verdict);
std::string failure_json(const Verdict& verdict);

}  // namespace lab
