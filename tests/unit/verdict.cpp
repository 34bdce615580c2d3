// A verdict on a GPU, with and without the emulator's part.
#include <nlohmann/json.hpp>

#include "driver/verdict/findings_file.hpp"
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

// A GPU's pass, after the emulator has ended with `failure`.
lab::Verdict after_emulator(const std::optional<lab::Failure>& failure,
                            const std::string& sum_on_gpu = "1-2") {
  lab::Verdict verdict;
  verdict.exercise = "add";
  verdict.cases = 3;
  verdict.last_case = "n = \"7\"";
  verdict.seed = 42;
  verdict.answer_sum = "1-2";
  verdict.time_limit = 10;
  verdict.failure = failure;
  verdict.technique = lab::technique_passes("overlapped");
  verdict.command = "make check EX=add";
  const Scratch scratch;
  lab::save_findings(verdict, scratch / "findings");
  verdict.findings = lab::read_findings(read_file(scratch / "findings"), sum_on_gpu);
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

TEST_CASE("a poor technique that uses up the time of the timed runs is named as such") {
  lab::Verdict slow = after_emulator({});
  slow.last_case = "the timed runs";
  slow.failure = lab::Failure{lab::Fault::hang, "No end.", "A loop."};
  slow.findings.value().technique = lab::technique_fails("it has a single block", "Use more.");
  const auto text_of = [](lab::Verdict verdict) {
    allow_for_slowness(verdict);
    CHECK(verdict.failed());
    return as_text(verdict);
  };
  CHECK_THAT(text_of(slow), ContainsSubstring("correct    PASS") &&
                                ContainsSubstring("it has a single block") &&
                                ContainsSubstring("not judged: the timed runs took over 10 s"));

  lab::Verdict other = slow;
  SECTION("an earlier case") { other.last_case = "n = 7"; }
  SECTION("wrong values") { other.failure.value().fault = lab::Fault::wrong_result; }
  SECTION("no emulator") { other.findings.reset(); }
  SECTION("a good technique") {
    other.findings.value().technique = lab::technique_passes("many blocks");
    CHECK_THAT(text_of(other), ContainsSubstring("The cases before these runs passed"));
  }
  CHECK_THAT(text_of(other), ContainsSubstring("correct    FAIL") && ContainsSubstring("No end."));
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
  CHECK_THAT(as_row(verdict), ContainsSubstring("FAIL") && ContainsSubstring("Where: add.cu:9"));
}

TEST_CASE("without the emulator's verdict, a GPU's pass is partial and says why") {
  const auto expect_owed = [](const lab::Verdict& verdict, const std::string& words) {
    const Outcome shown{0, as_text(verdict)};
    CHECK_THAT(shown.prose(), ContainsSubstring("PARTIAL") && ContainsSubstring(words));
    const auto json = nlohmann::json::parse(as_json(verdict));
    CHECK(json["verdict"] == "partial");
    CHECK(json["owed"][0]["part"] == "emulator");
  };
  expect_owed(after_emulator(lab::Failure{lab::Fault::machine, "No surfaces."}),
              "since it had to stop: No surfaces. For a full pass");
  expect_owed(after_emulator(lab::Failure{lab::Fault::hang, "No end."}),
              "To settle it: make check EX=add TIME_LIMIT=100");
  expect_owed(after_emulator(lab::Failure{lab::Fault::finding, "A race."}, "3-4"),
              "since it ran another version of your file");

  lab::Verdict verdict = after_emulator({});
  verdict.findings = lab::read_findings("it is not built\nRun make.\n", "1-2");
  expect_owed(verdict, "since it is not built. Run make.");
  verdict.findings = lab::read_findings(GENERATE("", R"("1-2""pass""3 ca)"), "1-2");
  expect_owed(verdict, "since its verdict did not arrive");
  verdict.findings.reset();
  expect_owed(verdict, "only a check that make starts");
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

TEST_CASE("the emulator settles what a GPU owes to it, and nothing else") {
  lab::Verdict verdict = after_emulator({});
  verdict.left_out = {{"Counts.", "BACKEND=emulator", lab::Owed::Part::technique, true}};
  CHECK(verdict.passed());

  verdict.left_out.push_back({"Ranks.", "NP=3"});
  CHECK(nlohmann::json::parse(as_json(verdict))["owed"] == nlohmann::json::parse(R"([
    {"part": "correct", "what": "Ranks.", "command": "make check EX=add NP=3", "on_emulator": false}])"));

  verdict.findings = after_emulator(lab::Failure{lab::Fault::machine, "No graphs."}).findings;
  CHECK_THAT(as_row(verdict), ContainsSubstring("PARTIAL") && !ContainsSubstring("PASS") &&
                                  ContainsSubstring("Owed: Counts.\n    Owed: Ranks.\n") &&
                                  ContainsSubstring("make check EX=add BACKEND=emulator NP=3\n"));
  const auto json = nlohmann::json::parse(as_json(verdict));
  CHECK(json["passed"] == false);
  CHECK(json["verdict"] == "partial");
  CHECK(json["correct"]["note"] == "Ranks.\n");
}

TEST_CASE("the command that settles a partial pass replaces only what stood in its way") {
  const lab::Owed ranks{"", "NP=3"};
  const lab::Owed aware{"", "BACKEND=emulator CUDA_AWARE=1"};
  CHECK(settling(std::vector{ranks, aware},
                 "make check NP=1 GPUS=2 CUDA_AWARE=0 ANSWER='a  NP=1.cu'") ==
        "make check GPUS=2 NP=3 BACKEND=emulator CUDA_AWARE=1 ANSWER='a  NP=1.cu'");
  CHECK(settling(std::vector{ranks}, "make submit EX=dot NODES=1 NP=1") ==
        "make submit EX=dot NODES=1 NP=3");
  CHECK(settling(std::vector{aware}, "make submit EX=dot NODES=64 NP=256") ==
        "make check EX=dot BACKEND=emulator CUDA_AWARE=1");
}
