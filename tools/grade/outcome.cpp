#include "outcome.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <regex>
#include <sstream>

#include "base/text/format.hpp"
#include "base/text/printable.hpp"

namespace {

using Json = nlohmann::json;

std::string shown(const std::string& text, std::size_t most = 2000) {
  return lab::printable(text.substr(0, most), "\n\t") + (text.size() > most ? "..." : "");
}

// The first lines, without those of make itself.
std::string excerpt(const std::string& log) {
  static const std::regex chatter(R"(^(make(\[\d+\])?: \*\*\*|  compile |  link ))");
  std::string text;
  std::istringstream lines(log);
  int kept = 0;
  for (std::string line; kept < 25 && std::getline(lines, line);) {
    line = shown(line, 300);
    if (std::regex_search(line, chatter)) continue;
    text += "\n  " + line;
    ++kept;
  }
  return text;
}

// Without the places and the numbers, which differ between students who made the same mistake.
std::string in_general(const std::string& text) {
  static const std::regex place(R"( (launched )?at \w+\.(cu|[ch]pp):\d+)");
  static const std::regex number(R"(\b\d[\d.e+-]*\b)");
  const std::string line = shown(text.substr(0, text.find('\n')), 300);
  return std::regex_replace(std::regex_replace(line, place, ""), number, "N");
}

std::string text_of(const Json& object, const char* name) {
  return shown(object.at(name).get<std::string>());
}

Grade grade_of_failure(const Json& failure) {
  const std::string kind = failure.at("kind");
  const std::string what = text_of(failure, "what");
  const std::string cause = text_of(failure, "cause");
  if (kind == "machine" || kind == "bad_argument") {
    Grade grade{Status::not_graded, what + ' ' + cause};
    grade.blames_machine = what.find("emulator") == std::string::npos;
    return grade;
  }

  Grade grade{kind == "crash" ? Status::crashed : Status::wrong,
              "The case: " + text_of(failure, "case") + '\n' + what,
              in_general(cause.empty() ? what : cause)};
  grade.is_excess = kind == "crash" && cause.rfind("A loop ", 0) == 0;
  if (kind == "hang") {
    grade.status = Status::timed_out;
    grade.details =
        "The case: " + text_of(failure, "case") + '\n' + what.substr(0, what.find('.') + 1);
    grade.mistake = "It never ends.";
    grade.ran_out_when_timed = failure.at("case") == "the timed runs";
  }
  if (!failure.at("line").is_null()) {
    grade.details += lab::format("\nWhere: %s:%d", text_of(failure, "file").c_str(),
                                 failure.at("line").get<int>());
  }
  if (!cause.empty()) grade.details += "\nLikely cause: " + cause;
  if (!failure.at("open_task").is_null()) {
    grade.mistake = lab::format("Task %d is still open.", failure.at("open_task").get<int>());
    grade.details = grade.mistake + '\n' + grade.details;
  }
  return grade;
}

Grade grade_of_correct(const Json& result) {
  const Json& technique = result.at("technique");
  const std::string note = text_of(technique, "note");
  Grade grade{Status::passed, "Technique: " + note};
  if (technique.at("status") == "fail") {
    const std::string advice = text_of(technique, "advice");
    grade = {Status::technique_failed, note + '\n' + advice, in_general(note)};
  }
  for (const Json& item : result.value("owed", Json::array())) {
    if (item.at("part") == "emulator") continue;  // the grader runs that itself, and joins the two
    grade.owed.push_back({text_of(item, "part"), text_of(item, "what"), text_of(item, "command"),
                          item.at("on_emulator")});
  }
  if (technique.at("status") == "not_judged") {
    grade.details.clear();
    if (!owes(grade, "technique")) grade.owed.push_back({"technique", note + '.'});
  }
  grade.technique_is_counted = technique.value("counted", false);
  if (const Json& share = result.at("speed").at("share"); share.is_number())
    grade.speed = std::clamp(share.get<double>(), 0.0, 1000.0);
  return grade;
}

std::optional<Grade> grade_of_result(const Ending& check, const std::string& seal,
                                     std::uint32_t seed) try {
  const auto is_shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 8; };
  const Json result = Json::parse(check.output, is_shallow);
  if (result.at("answer_sum") != seal || result.at("seed") != seed) return std::nullopt;
  const Json& correct = result.at("correct");
  Grade grade = correct.at("status") == "pass" ? grade_of_correct(result)
                                               : grade_of_failure(correct.at("failure"));
  if (grade.status == Status::passed && check.status != 0) return std::nullopt;
  grade.device = text_of(result, "device");
  return grade;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace

Grade grade_of_failed_build(const Ending& build, const std::string& folder) {
  if (!build.stopped.empty()) {
    const std::string why = "The compiler " + build.stopped + '.';
    return {Status::not_compiling, why, why};
  }
  std::string log;
  for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + folder.size()) {
    end = build.errors.find(folder, at);
    log += build.errors.substr(at, end - at);
  }
  if (const auto at = log.find("\nThe emulator does not support "); at != std::string::npos) {
    const std::string lack = shown(log.substr(at + 1, log.find(". ", at) - at), 200);
    return {Status::not_graded,
            lack + " It is misspelt, or this answer needs a GPU." + excerpt(log.substr(0, at))};
  }
  const std::size_t error = log.find("error: ");
  return {Status::not_compiling, "The compiler said:" + excerpt(log),
          error == std::string::npos ? "It does not compile." : in_general(log.substr(error))};
}

Grade grade_of_check(const Ending& check, const std::string& seal, std::uint32_t seed) {
  if (!check.stopped.empty()) {
    const std::string why = "It " + check.stopped + ", and was stopped.";
    Grade grade{check.timed_out ? Status::timed_out : Status::crashed, why, why};
    grade.is_excess = true;
    return grade;
  }
  if (const auto grade = grade_of_result(check, seal, seed)) return *grade;
  const std::string why = "It ended without the driver's verdict";
  return {Status::crashed,
          why + lab::format(", with status %d.", check.status) +
              (check.errors.empty() ? "" : " It printed:" + excerpt(check.errors)),
          why + '.'};
}
