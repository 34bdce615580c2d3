// A verdict on a GPU, with and without the emulator's part.
#include <nlohmann/json.hpp>

#include "checking/findings_file.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

// A GPU's pass, after the emulator has ended with `failure`.
lab::Verdict after_emulator(const std::optional<lab::Failure>& failure) {
  lab::Verdict verdict;
  verdict.exercise = "add";
  verdict.cases = 3;
  verdict.last_case = "n = \"7\"";
  verdict.seed = 42;
  verdict.failure = failure;
  const Scratch scratch;
  lab::save_findings(verdict, scratch / "findings");
  verdict.findings = lab::load_findings(scratch / "findings");
  verdict.failure.reset();
  verdict.device = "H100";
  verdict.speed = {0.5, "a limit"};
  return verdict;
}

}  // namespace

TEST_CASE("a pass on both back ends keeps the GPU's speed") {
  const lab::Verdict verdict = after_emulator({});
  CHECK(verdict.findings.value().seed == 42);
  CHECK_THAT(as_text(verdict),
             ContainsSubstring(
                 "add (H100, 1 rank)\n  correct    PASS  3 cases\n  emulator   PASS  3 cases\n") &&
                 ContainsSubstring("50% of a limit"));
  const auto json = nlohmann::json::parse(as_json(verdict));
  CHECK(json["backend"] == "gpu");
  CHECK(json["emulator"]["status"] == "pass");
  CHECK(json["speed"] ==
        nlohmann::json::parse(R"({"status": "measured", "share": 0.5, "note": "a limit"})"));
}

TEST_CASE("a finding fails an answer that the GPU forgives") {
  const lab::Verdict verdict =
      after_emulator(lab::Failure{lab::Fault::finding, "A race.", "No wait.", {"add.cu", 9}});
  CHECK_THAT(as_text(verdict),
             ContainsSubstring("correct    FAIL  the GPU gave the right values") &&
                 ContainsSubstring("emulator   FAIL  n = \"7\"\n    A race.\n    Where: add.cu:9"));
  const auto json = nlohmann::json::parse(as_json(verdict));
  CHECK(json["passed"] == false);
  CHECK(json["correct"]["failure"]["kind"] == "finding");
  CHECK(json["emulator"]["failure"]["line"] == 9);
  CHECK(json["speed"]["status"] == "not_judged");
}

TEST_CASE("what the emulator cannot judge is left to the GPU") {
  lab::Verdict verdict =
      after_emulator(lab::Failure{GENERATE(lab::Fault::machine, lab::Fault::hang), "No graphs."});
  if (GENERATE(false, true)) verdict.findings = lab::load_findings("no/such/file");
  CHECK(verdict.passed());
  CHECK_THAT(as_text(verdict), ContainsSubstring("emulator   not judged: "));
}

TEST_CASE("a serial answer is correct, keeps its speed, and does not pass") {
  lab::Verdict verdict = after_emulator({});
  verdict.technique = lab::technique_fails("nothing overlapped", "Use streams.");
  CHECK_THAT(as_row(verdict), ContainsSubstring("FAIL"));
  const auto json = nlohmann::json::parse(as_json(verdict));
  CHECK(json["passed"] == false);
  CHECK(json["correct"]["status"] == "pass");
  CHECK(json["correct"]["failure"] == nullptr);
  CHECK(json["technique"]["status"] == "fail");
  CHECK(json["technique"]["note"] == "Correct, but nothing overlapped.");
  CHECK(json["speed"]["share"] == 0.5);
}
