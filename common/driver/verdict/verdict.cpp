#include "driver/verdict/verdict.hpp"

#include <algorithm>

#include "base/text/format.hpp"

namespace lab {
namespace {

std::string speed_text(const Speed& speed) {
  if (!speed.share) return "not judged: " + speed.note;
  return format("%.0f%% of %s", *speed.share * 100, speed.note.c_str());
}

std::string findings_text(const Verdict& verdict) {
  if (!verdict.findings) return {};
  const Findings& findings = *verdict.findings;
  const char* heading = findings.status == "fail" ? "FAIL  " : "not judged: ";
  return format("  emulator   %s%s\n%s", findings.status == "pass" ? "PASS  " : heading,
                findings.summary.c_str(), findings.details.c_str());
}

std::string technique_text(const Verdict& verdict) {
  const Technique& technique = verdict.technique;
  if (technique.status == Technique::Status::not_judged)
    return "not judged: " + technique.note + '\n';
  const char* basis = technique.is_modelled ? "on the modelled timeline" : "on the GPU's timeline";
  const char* label = technique.is_modelled ? " (modelled)" : "";
  if (technique.is_counted) {
    basis = "by the emulator's counts";
    label = " (counted)";
  }
  if (technique.status == Technique::Status::pass) return "PASS  " + technique.note + label + '\n';
  return format("FAIL  %s\n", basis) + wrapped(technique.note + '\n' + technique.advice + '\n', 4) +
         describe_failure(verdict, 4);
}

std::string machine(const Verdict& verdict) {
  return verdict.emulated ? "emulator" : verdict.device;
}

std::string owed_text(const Verdict& verdict, std::size_t indent) {
  std::string text;
  for (const Owed& one : verdict.owed()) text += wrapped("Owed: " + one.what, indent);
  if (text.empty()) return text;
  text.append(indent, ' ');
  return text + "To settle it: " + settling(verdict.owed(), verdict.command) + '\n';
}

// Where the emulator has failed the technique beside a GPU, the GPU's timeline may not show why.
std::string way_to_see(const Verdict& verdict) {
  if (verdict.trace_command.empty() || verdict.technique.is_counted) return {};
  const bool is_elsewhere = verdict.technique.is_modelled && !verdict.emulated;
  return "See it: " + verdict.trace_command + (is_elsewhere ? " BACKEND=emulator\n" : "\n");
}

// A GPU's right values alone are no pass, since it forgives races.
Owed owed_search(const std::optional<Findings>& findings) {
  std::string what = "The emulator's search for races and other mistakes that a GPU forgives";
  if (findings) {
    what += ", since " + findings->summary + '.';
    if (!findings->way_out.empty()) what += ' ' + findings->way_out;
  } else {
    what += ". It joins only a check that make starts.";
  }
  return {what, findings ? findings->settings : "", Owed::Part::emulator, true};
}

// As a compiler writes it, so that an editor can jump there.
std::string line_for_editor(const Verdict& verdict) {
  const char* file = (verdict.file_as_seen.empty() ? verdict.file : verdict.file_as_seen).c_str();
  if (const auto& task = verdict.open_task)
    return format("%s:%d: error: task %d starts here\n", file, task->line, task->number);
  const int line = verdict.failed_line();
  return line == 0 ? "" : format("%s:%d: error: the check failed here\n", file, line);
}

}  // namespace

int Verdict::failed_line() const {
  if (!failure) return findings ? findings->line : 0;
  return failure->where.file != nullptr && failure->where.name() == file ? failure->where.line : 0;
}

std::vector<Owed> Verdict::owed() const {
  std::vector<Owed> all;
  if (failed()) return all;
  if (!emulated && !(findings && findings->status == "pass")) all.push_back(owed_search(findings));
  std::copy_if(left_out.begin(), left_out.end(), std::back_inserter(all), [&](const Owed& one) {
    return !(one.on_emulator && findings && findings->settles);
  });
  if (technique.status == Technique::Status::not_judged)
    all.push_back({"The technique was not judged: " + technique.note + '.', technique.settings,
                   Owed::Part::technique});
  return all;
}

void allow_for_slowness(Verdict& verdict) {
  if (!verdict.failure || verdict.failure->fault != Fault::hang || verdict.last_case != timed_case)
    return;
  const std::optional<Findings>& findings = verdict.findings;
  if (findings && findings->status == "pass" && findings->technique.failed()) {
    verdict.failure.reset();
    verdict.technique = findings->technique;
    verdict.speed = {std::nullopt, format("the timed runs took over %lld s", verdict.time_limit)};
  } else {
    verdict.failure->cause.insert(
        0, "The cases before these runs passed, so your answer may only be very slow. Otherwise: ");
  }
}

std::string describe_failure(const Verdict& verdict, std::size_t indent) {
  std::string text;
  if (const auto& task = verdict.open_task) {
    text += format("Task %d is still open, at %s:%d: %s\n", task->number, verdict.file.c_str(),
                   task->line, task->goal.c_str());
  }
  if (!verdict.failure) return wrapped(text, indent);
  const Failure& failure = *verdict.failure;
  text += failure.what + '\n';
  if (failure.fault != Fault::hang) text += "Where: " + origin(failure) + ".\n";
  // In a task of repair, the cause is the fault that the learner is looking for.
  const bool is_gap = verdict.open_task && !verdict.open_task->is_repair();
  const char* lead = is_gap ? "The open task. Otherwise: " : "";
  if (!failure.cause.empty()) text += "Likely cause: " + (lead + failure.cause) + '\n';
  return wrapped(text, indent);
}

std::string as_text(const Verdict& verdict) {
  const std::string device = machine(verdict).empty() ? "" : machine(verdict) + ", ";
  std::string text = verdict.exercise + " (" + device + counted(verdict.ranks, "rank") + ")\n";
  if (verdict.correct()) {
    const std::vector<Owed> owed = verdict.owed();
    const bool owes_cases = std::any_of(
        owed.begin(), owed.end(), [](const Owed& one) { return one.part == Owed::Part::correct; });
    text += "  correct    PASS  " + counted(verdict.cases, "case");
    text += (owes_cases ? ", and more are owed\n" : "\n") + findings_text(verdict);
    text += "  technique  " + technique_text(verdict);
    text += "  speed      " + speed_text(verdict.speed) + '\n';
    if (verdict.passed()) return text;
    if (!verdict.failed())
      return text + "PARTIAL: nothing failed, but not everything was judged.\n" +
             owed_text(verdict, 2);
    text += way_to_see(verdict);
  } else {
    text += "  correct    FAIL  ";
    text += verdict.failure ? verdict.last_case
                            : "the GPU gave the right values, but the emulator found a mistake";
    text += '\n' + describe_failure(verdict, 4) + findings_text(verdict);
    text += "  technique  not judged until the result is correct\n";
    text += "  speed      not judged until the result is correct\n";
  }
  text += line_for_editor(verdict);
  if (!verdict.hint_command.empty()) text += "Next: " + verdict.hint_command + "      ";
  return text + "Repeat: " + verdict.repeat_command + '\n';
}

std::string as_row(const Verdict& verdict) {
  const char* outcome = verdict.passed() ? "PASS" : "PARTIAL";
  const std::string found = verdict.findings ? verdict.findings->status : "not_judged";
  return format("%-15s %s  %-8s %s%s; speed %s\n", verdict.exercise.c_str(),
                verdict.failed() ? "FAIL" : outcome, counted(verdict.ranks, "rank").c_str(),
                machine(verdict).c_str(), found == "not_judged" ? "" : " and emulator",
                speed_text(verdict.speed).c_str()) +
         (found == "fail" ? findings_text(verdict) : owed_text(verdict, 4));
}

}  // namespace lab
