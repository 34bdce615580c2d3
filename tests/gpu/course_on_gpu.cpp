// The course on a real GPU. Without one, these tests are skipped.
#include <cuda_runtime.h>

#include <regex>

#include "support/catch.hpp"
#include "support/corpus.hpp"
#include "support/shell.hpp"
#include "text/format.hpp"

#define NEED_GPU()                                                         \
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) \
  SKIP("this machine has no GPU")

namespace {

Outcome solution(const std::string& goal, const std::string& name,
                 const std::string& settings = "") {
  return shell("make " + goal + " SOLUTION=1 EX=" + name + " " + settings);
}

void expect_lines(const Outcome& outcome, const std::vector<std::string>& patterns) {
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  for (const std::string& pattern : patterns) {
    INFO(pattern);
    CHECK(std::regex_search(outcome.output, std::regex(pattern)));
  }
}

}  // namespace

TEST_CASE("every solution passes on 1 to 4 ranks", "[gpu][solutions]") {
  NEED_GPU();
  for (const std::string& name : course()) {
    for (int ranks = 1; ranks <= 4; ++ranks) {
      expect_lines(solution("check", name, "NP=" + std::to_string(ranks)), {"correct +PASS"});
    }
  }
}

TEST_CASE("every starter fails at its first task", "[gpu][starters]") {
  NEED_GPU();
  for (const std::string& name : course()) {
    const Outcome outcome =
        shell("make check EX=" + name + " ANSWER=" += built("starters/" + name + ".cu"));
    INFO(outcome.output);
    CHECK(outcome.status != 0);
    CHECK(outcome.count("Task 1 is still open, at " + name + ".cu:") == 1);
  }
}

TEST_CASE("every mistake gets its own message", "[gpu][corpus]") {
  NEED_GPU();
  const Scratch scratch;
  std::vector<Mistake> mistakes;
  std::vector<std::string> builds;
  for (const std::string& name : course()) {
    for (const Mistake& mistake : read_mistakes(name)) {
      const std::string file = scratch / lab::format("%zu.cu", mistakes.size());
      write_file(file, mistake.source);
      mistakes.push_back(mistake);
      builds.push_back("make TIME_LIMIT=5 EX=" + name + " ANSWER=" += quote(file));
    }
  }
  shell_all(builds);
  for (std::size_t m = 0; m < mistakes.size(); ++m) {
    const Outcome outcome = shell(builds[m] + " check");
    INFO(mistakes[m].exercise << ": " << mistakes[m].name);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.prose(),
               ContainsSubstring("correct    FAIL") && ContainsSubstring(mistakes[m].on_gpu));
  }
}

TEST_CASE("the programs print the lines that people look for", "[gpu][output]") {
  NEED_GPU();
  expect_lines(solution("run", "hello"), {"Hello World!\n"});
  expect_lines(
      solution("run", "get_gpu_info", "NP=1"),
      {"=== get_gpu_info ===\nProcess 0 on \\S+ out of 1 Device 0 \\(.+\\)\n",
       "=== /proc/driver/nvidia/version ===", "=== cudaGetDeviceProperties ===",
       "CUDA Driver Version / Runtime Version +\\d+\\.\\d+ / \\d+\\.\\d+",
       "CUDA Capability Major/Minor version number: +\\d+\\.\\d", "UUID: +GPU-[-0-9a-f]{36}\n"});
  expect_lines(shell("CUDA_VISIBLE_DEVICES=0 make run SOLUTION=1 EX=get_gpu_info NP=3"),
               {"Process 0 .*\nProcess 1 .*\nProcess 2 .*\nRanks 0, 1, 2 share one GPU"});
  expect_lines(
      solution("run", "memcopy", "ARGS=128 NP=2"),
      {"=== get_gpu_info ===", "rank 1 source +: 0 64 127\n.*before : 0 0 0\n.*after +: 0 64 127\n",
       "64 MiB( +[0-9.]+){5}\n"});
  expect_lines(
      solution("run", "memcopy3", "ARGS='20 10'"),
      {"memory copy overlap test of length N = 1048576 : 8MB with 10 chunks\ntotal : [0-9.]+\n"});
  expect_lines(solution("run", "memcopy3", "NP=2 ARGS='3 1000 --iterations auto --sweep'"),
               {"iterations : \\d+", "\n +8( +[0-9.]+){2}\nmapped"});
  expect_lines(solution("run", "newton_overlap", "ARGS='7 1'"),
               {"rank 2 : \\d+ values", "total : [0-9.]+\n"});
  expect_lines(solution("run", "mpicublas", "NP=3"),
               {"cublasGetVersion=\\d+\n",
                "NID \\S+ Performance= [0-9.]+ GFlop/s, Time= [0-9.]+ msec, Size= 131072000 Ops\n",
                "NID \\S+ Comparing CUBLAS Matrix Multiply with CPU results: PASS\n",
                "Summary: 3 ranks", "verified"});
  expect_lines(solution("run", "mpicublas", "ARGS=1"), {"Size= 4 Ops", "verified"});
}
