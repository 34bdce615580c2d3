#include "driver/frame/judging.hpp"

#include <cstdlib>
#include <fstream>

#include "base/text/format.hpp"
#include "driver/answer/answer.hpp"
#include "driver/device/binding.hpp"
#include "driver/ranks/collectives.hpp"
#include "driver/verdict/findings_file.hpp"
#include "driver/verdict/result_file.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/process/output.hpp"

namespace lab {
namespace {

bool save_files(const Options& options, const Verdict& verdict) {
  if (emulated() && !options.findings_file.empty()) save_findings(verdict, options.findings_file);
  return options.result_file.empty() || save_result(verdict, options.result_file);
}

void judge_speed(const Exercise& exercise, Verdict& verdict) {
  if (exercise.speed == nullptr) {
    verdict.speed = {std::nullopt, "nothing here to time"};
    return;
  }
  if (emulated()) {
    verdict.speed = {std::nullopt, "that needs a GPU"};
    return;
  }
  if (!verdict.correct()) return;
  begin_case(timed_case);
  if (!any_gpu_is_shared() || least_ranks() > 1) {
    verdict.speed = exercise.speed(MPI_COMM_WORLD);
  } else if (rank() == 0) {  // ranks on one GPU take turns, which says nothing about the answer
    verdict.speed = exercise.speed(MPI_COMM_SELF);
    if (verdict.speed.share) verdict.speed.note += ", on one rank";
  }
}

void judge_technique(const Exercise& exercise, Verdict& verdict) {
  if (exercise.technique == nullptr) {
    verdict.technique = technique_passes("this exercise teaches none");
  } else if (emulated() && exercise.counted_technique != nullptr) {
    verdict.technique = exercise.counted_technique();
    verdict.technique.is_counted = true;
  } else if (verdict.findings && verdict.findings->technique.is_counted) {
    verdict.technique = verdict.findings->technique;
  } else if (verdict.correct()) {
    verdict.technique = exercise.technique();
    verdict.technique.is_modelled = emulated();
    if (verdict.findings && verdict.findings->technique.failed() && !verdict.technique.failed())
      verdict.technique = verdict.findings->technique;
  }
}

void note_open_task(Verdict& verdict) {
  verdict.open_task = first_open_task(answer_source());
  if (verdict.open_task && verdict.open_task->is_repair())
    verdict.open_task.reset();  // it is not known which of them failed
}

// Shows whether this machine gives a steady verdict.
void count_techniques(const Exercise& exercise, int times, Verdict& verdict) {
  int counts[3] = {};  // by status
  for (int time = 0; time < times; ++time) {
    judge_technique(exercise, verdict);
    ++counts[static_cast<int>(verdict.technique.status)];
  }
  if (counts[2] > 0) verdict.technique.status = Technique::Status::fail;  // for the exit status
  print_once(format("%s: technique passed %d, failed %d, not judged %d. The last: %s\n",
                    exercise.name, counts[1], counts[2], counts[0],
                    verdict.technique.note.c_str()));
}

}  // namespace

void note_device(Verdict& verdict) {
  if (!placements().empty()) verdict.device = placements()[rank()].gpu_name;
}

void judge_exercise(const Exercise& exercise, const Options& options, Verdict& verdict) {
  if (rank() == 0 && !options.result_file.empty()) mark_as_begun(options.result_file);
  blame_answer_for_memory();
  exercise.check();
  expect_nothing_left();
  if (options.technique_times > 0)
    return count_techniques(exercise, options.technique_times, verdict);
  judge_speed(exercise, verdict);
  judge_technique(exercise, verdict);
  barrier();
  if (rank() != 0) return;
  note_device(verdict);
  if (verdict.failed()) note_open_task(verdict);
  if (!save_files(options, verdict)) {
    fail({Fault::machine, "Cannot write the result to " + options.result_file + ".",
          "Check that its folder exists and that the disk has room."});
  }
  print_once(options.brief ? as_row(verdict) : as_text(verdict));
}

void report_failure(const Options& options, Verdict& verdict) {
  note_device(verdict);
  if (options.check) allow_for_slowness(verdict);
  if (!verdict.failure) note_open_task(verdict);
  save_files(options, verdict);
  // For `make profile`, since a profiler need not pass the exit status on.
  if (const char* mark = std::getenv("LAB_FAILURE_MARK"))
    std::ofstream(mark, std::ios::app).flush();
  if (!verdict.judged()) {
    const Failure& failure = *verdict.failure;
    const std::string where = failure.fault == Fault::machine ? " (" + origin(failure) + ")" : "";
    const std::string way_out = where.empty() ? failure.cause + '\n' : wrapped(failure.cause, 2);
    say_as_error(verdict.exercise + where + ": " + failure.what + '\n' + way_out);
  } else if (options.check) {
    say(as_text(verdict));
  } else {
    say_as_error(verdict.exercise + ": FAIL  " + verdict.last_case + '\n' +
                 describe_failure(verdict, 2) +
                 "  Repeat with the same inputs: SEED=" + std::to_string(verdict.seed) + '\n');
  }
}

}  // namespace lab
