// Written out here because an attendee's machine has no JSON library.
#include <cmath>
#include <initializer_list>
#include <utility>

#include "checking/verdict.hpp"
#include "ranks/world.hpp"
#include "text/format.hpp"

namespace lab {
namespace {

std::string quoted(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
      json += format("\\u%04x", letter);
    } else {
      json += letter;
    }
  }
  return json + '"';
}

std::string object(std::initializer_list<std::pair<const char*, std::string>> members) {
  std::string json;
  for (const auto& [name, value] : members) {
    json += (json.empty() ? "{" : ", ") + quoted(name) + ": " + value;
  }
  return json + '}';
}

const char* fault_name(Fault fault) {
  switch (fault) {
    case Fault::wrong_result:
      return "wrong_result";
    case Fault::failed_call:
      return "failed_call";
    case Fault::finding:
      return "finding";
    case Fault::crash:
      return "crash";
    case Fault::hang:
      return "hang";
    case Fault::bad_argument:
      return "bad_argument";
    case Fault::machine:
      break;
  }
  return "machine";
}

std::string findings_json(const std::optional<Findings>& findings) {
  if (!findings) return "null";
  return object({{"status", quoted(findings->status)},
                 {"note", quoted(findings->summary)},
                 {"failure", findings->failure_json}});
}

}  // namespace

std::string failure_json(const Verdict& verdict) {
  if (!verdict.failure) return verdict.passed() ? "null" : verdict.findings->failure_json;
  const Failure& failure = *verdict.failure;
  const bool located = failure.where.file != nullptr;
  return object({
      {"kind", quoted(fault_name(failure.fault))},
      {"case", quoted(verdict.last_case)},
      {"what", quoted(failure.what)},
      {"cause", quoted(failure.cause)},
      {"rank", std::to_string(rank())},
      {"host", quoted(host_name())},
      {"file", located ? quoted(failure.where.name()) : "null"},
      {"line", located ? std::to_string(failure.where.line) : "null"},
      {"open_task", verdict.open_task ? std::to_string(verdict.open_task->number) : "null"},
  });
}

std::string as_json(const Verdict& verdict) {
  const char* correct = verdict.passed() ? "pass" : "fail";
  const auto& share = verdict.speed.share;
  const bool measured = verdict.passed() && share && std::isfinite(*share);
  const std::string json = object({
      {"format", quoted("mpi-cuda-lab/result")},
      {"version", "1"},
      {"exercise", quoted(verdict.exercise)},
      {"backend", quoted(verdict.emulated ? "emulator" : "gpu")},
      {"device", quoted(verdict.device)},
      {"ranks", std::to_string(verdict.ranks)},
      {"seed", std::to_string(verdict.seed)},
      {"passed", verdict.passed() ? "true" : "false"},
      {"correct", object({{"status", quoted(verdict.judged() ? correct : "not_judged")},
                          {"cases", std::to_string(verdict.cases)},
                          {"note", quoted(verdict.caveat)},
                          {"failure", failure_json(verdict)}})},
      {"emulator", findings_json(verdict.findings)},
      {"technique", object({{"status", quoted("not_judged")}})},
      {"speed", object({{"status", quoted(measured ? "measured" : "not_judged")},
                        {"share", measured ? format("%.4f", *share) : "null"},
                        {"note", quoted(verdict.speed.note)}})},
  });
  return json + '\n';
}

}  // namespace lab
