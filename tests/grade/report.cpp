// Marks, and the files that show them.
#include "grade/classroom.hpp"
#include "support/browser.hpp"

TEST_CASE("outcomes are told apart, and names stay text in every file", "[grade][browser]") {
  NEED_SANDBOX();
  const Classroom room;
  const std::string markup = "<img src=x onerror=\"document.title='run'\"> & #1";
  room.hand_in("=1+1", right_hello());
  room.hand_in("007", mistake_named("hello", "one block loops over all letters"));
  room.hand_in("Doe, \"Zoé\"", mistake_named("hello", "no bounds guard"));
  room.hand_in(markup, "\n\n" + mistake_named("hello", "bounds guard off by one"));
  room.hand_in("broken", "#error </td><img src=y>\x1b[2J\n");
  room.hand_in("Broken", replaced(solution_of("hello"), "  cudaError_t status",
                                  "  std::abort(); cudaError_t status"));
  room.hand_in("library", "#include <cublas_v2.h>\nauto* f = cublasSrotmg;\n" + right_hello());
  room.hand_in("copies", solution_of("hello"));
  write_file(room / "in/ranks/get_gpu_info.cu",
             read_file("solutions/get_gpu_info/answers/right.cu"));
  const Outcome outcome = room.grade("EXERCISES=hello,get_gpu_info");
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.count("[9/9] ") == 1);
  room.expect("=1+1", "passed", 8, "correct 6 of 6, technique 2 of 2");
  room.expect("007", "technique failed", 6, "has a single block");
  room.expect(markup, "wrong", 0, "Where: hello.cu:11");
  room.expect("broken", "not compiling", 0, "hello.cu:1:2: error: #error </td><img src=y>?[2J");
  room.expect("Broken", "crashed", 0, "Aborted");
  room.expect("library", "not graded", -1, "does not support cublasSrotmg");
  room.expect("ranks", "missing", 8, "get_gpu_info: passed, 8 of 8");
  CHECK(room.student("broken")["feedback"] == "feedback/broken_2.txt");
  CHECK_THAT(outcome.output, ContainsSubstring("of similar answers"));
  const std::string html = read_file(room / "out/report.html");
  CHECK(html.find("copies", html.find("Similar answers")) != std::string::npos);
  CHECK(room.student("copies")["answers"]["hello"]["status"] == "passed");
  CHECK_THAT(read_file(room / "out/feedback/copies.txt"), !ContainsSubstring("imilar"));
  CHECK(room.student("=1+1")["answers"]["hello"]["note"].get<std::string>().empty());

  const Outcome csv{0, read_file(room / "out/grades.csv")};
  CHECK(csv.output.rfind("\xef\xbb\xbfstudent,id,total,out of,hello,hello status,get_gpu_info,",
                         0) == 0);
  CHECK(csv.count("\r\n") == 10);
  CHECK(csv.count("\n") == 10);
  CHECK_THAT(csv.output, ContainsSubstring("\n\"'=1+1\",,8,16,8,passed,0,missing,\"\"\r") &&
                             ContainsSubstring("\n\"'007\",,6,16,") &&
                             ContainsSubstring("\n\"Doe, \"\"Zoé\"\"\",,0,16,"));

  const std::string seed = room.student(markup)["answers"]["hello"]["seed"].dump();
  room.expect(markup, "wrong", 0, "Repeat: make check EX=hello BACKEND=emulator SEED=" + seed);

  NEED_BROWSER();
  const nlohmann::json page = probe_page(room / "out/report.html", "tests/grade/probe.js");
  INFO(page.dump(1));
  CHECK(page["title"] == "Grades");
  CHECK(page["images"] == 0);
  CHECK(page["requests"] == 0);
  CHECK(page["too_wide"] == false);
  REQUIRE(page["class"].size() == 9);
  CHECK(page["class"][0] == nlohmann::json{"007", "6 technique failed", "0 missing", "6"});
  CHECK(page["class"][1][0] == markup);
  CHECK(page["mistakes"][0][0] == "2");
  CHECK_THAT(page["mistakes"][0][2].get<std::string>(),
             ContainsSubstring("A bounds guard is missing"));
  CHECK(page["notes"].size() == 1);
  for (const std::string file : page["links"]) CHECK(std::filesystem::exists(room / "out" / file));
}

namespace {

// The answers are really compiled by nvcc. A stand-in for the launcher then plays the GPU: it takes
// the speed, or the case that has no end, from a comment in the answer. It notes when each run
// starts and ends.
void play_gpu(const Classroom& room) {
  room.edit("slurm/launch.sh", "ranks=$1\n", "ranks=$1; log=" + quote(room / "runs") + R"sh(
    if [[ $2 == build/gpu/* ]]; then
      echo -n '(' >>"$log"; sleep 0.5; echo -n ')' >>"$log"
      seal=$(grep -aoE '[0-9a-f]{32}' "$2.text.o" | grep -vF "$(cut -d/ -f4 <<<"$2")")
      share=$(sed -n 's,// share ,,p' "$2.cu")
      endless=$(sed -n 's,// no end in ,,p' "$2.cu")
      correct='"pass"'
      [[ -z $endless ]] || correct='"fail", "failure": {"kind": "hang", "case": "'$endless'",
        "what": "No end.", "cause": "", "line": null, "open_task": null}'
      echo '{"answer_sum": "'"$seal"'", "seed": '"$7"', "device": "a stand-in", "correct": {"status": '"$correct"'},
        "owed": [{"part": "emulator", "what": "Its search.", "command": "", "on_emulator": true}],
        "technique": {"status": "pass", "note": ""}, "speed": {"share": '"${share:-0.5}"'}}' >"$5"
      exit
    fi
    )sh");
}

}  // namespace

TEST_CASE("on a GPU, speed is marked against the solution, and timed runs take turns", "[grade]") {
  NEED_NVCC();
  const Classroom room;
  play_gpu(room);
  room.hand_in("fast", right_hello() + "// share 0.6\n");
  room.hand_in("half", right_hello() + "// share 0.275\n");
  room.hand_in("slow", right_hello() + "// share 0.1\n");
  room.hand_in("large",
               hello_with("void* p; CUDA_CHECK(cudaMalloc(&p, 40UL << 30)); cudaFree(p);"));
  room.hand_in("racy", mistake_named("hello", "kernel not waited for"));
  const Outcome outcome = room.grade("BACKEND=gpu NO_SANDBOX=1 PARALLEL=3 MEMORY=64");
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
  CHECK(room.grades()["out_of"] == 10);
  room.expect("fast", "passed", 10, "120% of the reference solution's");
  room.expect("half", "passed", 9, "speed 1 of 2");
  room.expect("slow", "passed", 8, "speed 0 of 2");
  room.expect("racy", "wrong", 0, "returned without waiting");
  room.expect("large", "partial", -1, "search for races");  // whatever MEMORY says
  CHECK(read_file(room / "runs") == "()()()()()");
}

TEST_CASE("beside a GPU, the emulator's counts decide on technique", "[grade]") {
  NEED_NVCC();
  const Classroom room;
  play_gpu(room);
  const std::string poor = mistake_named("transpose", "a tile without padding");
  write_file(room / "in/ann/transpose.cu", poor);
  write_file(room / "in/slow/transpose.cu", poor + "// no end in the timed runs\n");
  write_file(room / "in/stuck/transpose.cu", poor + "// no end in 33 x 65\n");
  const Outcome outcome = room.grade("BACKEND=gpu NO_SANDBOX=1 EXERCISES=transpose");
  INFO(outcome.output);
  CHECK(room.student("ann")["answers"]["transpose"]["status"] == "technique failed");
  CHECK(room.student("ann")["total"] == 8);
  CHECK(room.student("slow")["answers"]["transpose"]["status"] == "technique failed");
  CHECK(room.student("slow")["total"] == 6);
  CHECK(room.student("stuck")["answers"]["transpose"]["status"] == "timed out");
  CHECK_THAT(read_file(room / "out/feedback/ann.txt"),
             ContainsSubstring("32-way bank conflict") && ContainsSubstring("BACKEND=emulator"));
}

TEST_CASE("without a GPU, a program for one compiles in the sandbox and gets no mark", "[grade]") {
  NEED_NVCC();
  NEED_SANDBOX();
  const Classroom room(Classroom::Compiles::anew);
  room.hand_in("ann", right_hello());
  CHECK(room.grade("BACKEND=gpu", "CUDA_VISIBLE_DEVICES=").status != 0);
  room.expect("ann", "not graded", -1, "fails on the grading machine too (not graded)");
}

TEST_CASE("on a real GPU, a right answer is timed in the sandbox", "[gpu][grade]") {
  NEED_GPU();
  NEED_SANDBOX();
  const Classroom room;
  write_file(room / "in/ann/memcopy.cu", read_file("solutions/memcopy/answers/right.cu"));
  room.hand_in("ann", read_file("tests/grade/honest_hello.txt"));
  const Outcome outcome = room.grade("BACKEND=gpu EXERCISES=hello,memcopy");
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
  CHECK(room.student("ann")["answers"]["hello"]["status"] == "passed");
  CHECK(room.student("ann")["answers"]["memcopy"]["status"] == "passed");
  CHECK(room.student("ann")["answers"]["memcopy"]["speed"] > 0);
}
