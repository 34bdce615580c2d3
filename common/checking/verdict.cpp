#include "checking/verdict.hpp"

#include "text/format.hpp"

namespace lab {
namespace {

std::string speed_text(const Speed& speed) {
  if (!speed.share) return "not judged: " + speed.note;
  return format("%.0f%% of %s", *speed.share * 100, speed.note.c_str());
}

}  // namespace

std::string describe_failure(const Verdict& verdict, std::size_t indent) {
  const Failure& failure = *verdict.failure;
  std::string text;
  if (const auto& task = verdict.open_task) {
    text += format("Task %d is still open, at %s:%d: %s\n", task->number, verdict.file.c_str(),
                   task->line, task->goal.c_str());
  }
  text += failure.what + '\n';
  if (failure.fault != Fault::hang) text += "Where: " + origin(failure) + ".\n";
  if (!failure.cause.empty()) text += "Likely cause: " + failure.cause + '\n';
  return wrapped(text, indent);
}

std::string as_text(const Verdict& verdict) {
  const std::string device = verdict.device.empty() ? "" : verdict.device + ", ";
  std::string text = verdict.exercise + " (" + device + counted(verdict.ranks, "rank") + ")\n";
  if (!verdict.failure) {
    text += "  correct    PASS  " + counted(verdict.cases, "case") + '\n';
    text += wrapped(verdict.caveat, 4);
    text += "  technique  not judged: there are no technique checks\n";
    return text + "  speed      " + speed_text(verdict.speed) + '\n';
  }
  text += "  correct    FAIL  " + verdict.last_case + '\n' + describe_failure(verdict, 4);
  text += "  technique  not judged until the result is correct\n";
  text += "  speed      not judged until the result is correct\n";
  if (!verdict.hint_command.empty()) text += "Next: " + verdict.hint_command + "      ";
  return text + "Repeat: " + verdict.repeat_command + '\n';
}

std::string as_row(const Verdict& verdict) {
  return format("%-15s %s  %-8s %s; speed %s\n", verdict.exercise.c_str(),
                verdict.failure ? "FAIL" : "PASS", counted(verdict.ranks, "rank").c_str(),
                verdict.device.c_str(), speed_text(verdict.speed).c_str());
}

}  // namespace lab
