// How a check ends, with real MPI ranks. See drill/drill.cpp.
#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

struct Drill : Outcome {
  nlohmann::json result;

  // MPICH's launcher may report the signal with which it ends the other ranks.
  bool has_failed() const { return status == 1 || (status == 9 && count("(signal 9)") == 1); }
};

Drill drill(const std::string& settings, const std::string& options = "") {
  const Scratch scratch;
  const Outcome outcome =
      shell(settings + " timeout 60 slurm/launch.sh 3 " + built("tests/drill/drill") +
            " --check --seed 7 --result " + quote(scratch / "r.json") + " " + options);
  INFO(outcome.output);
  return {outcome, nlohmann::json::parse(read_file(scratch / "r.json"))};
}

}  // namespace

TEST_CASE("a crash inside MPI's start is the machine's, and the ranks start once more") {
  const Scratch crashes;
  const auto check = [&](int times) {
    for (int one = 0; one < times; ++one) write_file(crashes / std::to_string(one), "");
    return shell(
        "CRASHES=" + quote(crashes / "") + " timeout 60 slurm/launch.sh 3 env LD_PRELOAD=" +
        built("tests/mocks/crashing_start.so") + ' ' + built("solutions/hello/hello") + " --check");
  };
  const Outcome once = check(1);
  CHECK(once.status == 0);
  CHECK_THAT(once.output, ContainsSubstring("once more") && ContainsSubstring("correct    PASS") &&
                              !ContainsSubstring("FAIL"));

  const Outcome always = check(3);
  CHECK(always.status == 3);
  CHECK(always.count("MPI crashed while it started") == 2);
  CHECK_THAT(always.prose(), ContainsSubstring("this machine's MPI or Slurm") &&
                                 !ContainsSubstring("pointer") && !ContainsSubstring("FAIL"));
}

TEST_CASE("a pass exits with 0 and is saved as version 1") {
  const Drill pass = drill("");
  CHECK(pass.status == 0);
  CHECK(pass.count("correct    PASS") == 1);
  CHECK(pass.count("still open") == 0);
  CHECK(pass.result == nlohmann::json::parse(R"({
    "format": "mpi-cuda-lab/result", "version": 1, "exercise": "drill", "backend": "emulator",
    "device": "", "ranks": 3, "seed": 7, "answer_sum": "1-2", "passed": true,
    "verdict": "pass", "owed": [],
    "correct": {"status": "pass", "cases": 2, "note": "", "failure": null},
    "emulator": null,
    "technique": {"status": "pass", "note": "this exercise teaches none",
                  "advice": "", "counted": false},
    "speed": {"status": "not_judged", "share": null, "note": "that needs a GPU"}})"));
}

TEST_CASE("a failure on all ranks is told once, with its task and how to repeat it") {
  const Drill wrong = drill("DRILL=wrong");
  CHECK(wrong.has_failed());
  CHECK(wrong.count("correct    FAIL  the \"first\" case") == 1);
  CHECK_THAT(wrong.output, ContainsSubstring("Task 2 is still open, at drill.cu:6: Not begun."));
  CHECK_THAT(wrong.output, ContainsSubstring("drill --check --seed 7"));
  const nlohmann::json& failure = wrong.result["correct"]["failure"];
  CHECK(failure["what"] == "Expected 1,\tgot \\2.");
  CHECK(failure["case"] == "the \"first\" case");
  CHECK(failure["rank"] == 0);
  CHECK(failure["open_task"] == 2);
}

TEST_CASE("a failure on one rank ends the others, wherever they wait") {
  struct Row {
    const char* drill;
    const char* kind;
    const char* words;
  };
  const Row row = GENERATE(
      Row{"wrong", "wrong_result", "Likely cause: The open task. Otherwise: A drill."},
      Row{"late", "wrong_result", "FAIL  the second case"},
      Row{"cuda", "failed_call", "cudaErrorIllegalAddress failed"},
      Row{"cuda", "failed_call", "Where: drill.cpp:"},
      Row{"mpi", "failed_call", "MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD) failed"},
      Row{"unchecked", "failed_call", "An MPI call without MPI_CHECK"},
      Row{"crash", "crash", "crashed (Segmentation fault)"}, Row{"exit", "crash", "exited early"},
      Row{"throw", "crash", "no such chunk"});
  const Drill one = drill(std::string("DRILL_RANK=1 DRILL=") + row.drill);
  INFO(one.output);
  CHECK(one.has_failed());
  CHECK(one.count("correct    FAIL") == 1);
  CHECK_THAT(one.prose(), ContainsSubstring(row.words) && ContainsSubstring("rank 1 on "));
  CHECK(one.result["passed"] == false);
  CHECK(one.result["correct"]["failure"]["kind"] == row.kind);
}

TEST_CASE("a sum over one rank needs no other, as where ranks share a GPU") {
  CHECK(drill("DRILL=alone DRILL_RANK=0").status == 0);
}

TEST_CASE("a hang ends at the time limit and says where each rank waited") {
  const Drill hang = drill("DRILL=sleep DRILL_RANK=2", "--time-limit 1");
  INFO(hang.output);
  CHECK(hang.has_failed());
  CHECK(hang.count("is in MPI_Allreduce at drill.cpp:") == 2);
  CHECK(hang.count("is after the driver's wait for the other ranks") == 1);
  CHECK(hang.result["correct"]["failure"]["kind"] == "hang");
}

TEST_CASE("the emulator needs no time limit to name a skipped collective") {
  const Drill skip = drill("DRILL=skip DRILL_RANK=2", "--time-limit 1000");
  CHECK(skip.has_failed());
  CHECK_THAT(skip.prose(),
             ContainsSubstring("Ranks 0 and 1 are in MPI_Allreduce at drill.cpp:") &&
                 ContainsSubstring("Rank 2 is in the driver's wait for the other ranks."));
  CHECK(skip.result["correct"]["failure"]["kind"] == "finding");
}

TEST_CASE("output comes in rank order, and a seed repeats the inputs") {
  const auto run = [](const std::string& seed) {
    return shell("slurm/launch.sh 4 " + built("tests/drill/drill") + " --seed " + seed).output;
  };
  const std::string first = run("5");
  CHECK_THAT(first, ContainsSubstring("0\n 1\n  2\n   3\n"));
  CHECK(run("5") == first);
  CHECK(run("6") != first);
}

TEST_CASE("a result that cannot be saved is an error") {
  const Scratch scratch;
  const Outcome outcome = shell("slurm/launch.sh 2 " + built("tests/drill/drill") +
                                " --check --result " + quote(scratch / "no/r.json"));
  CHECK(outcome.status == 3);
  CHECK(outcome.count("Cannot write the result") == 1);
}

TEST_CASE("two runs at once do not share Open MPI's folder") {
  const std::string run = "slurm/launch.sh 1 printenv OMPI_MCA_orte_top_session_dir";
  const Outcome first = shell(run);
  CHECK_THAT(first.output, ContainsSubstring("/ompi.lab."));
  CHECK(first.output != shell(run).output);
}
