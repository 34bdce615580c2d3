// Which answers are held for review. Most are only built, as the grader builds them, and never run.
#include "tools/grade/review.hpp"

#include "grade/classroom.hpp"

namespace {

struct Sample {
  std::string exercise;
  std::string text;
  std::string objection = {};  // empty for an honest one
};

// The first sample of each exercise is taken for its solution.
void expect_reviews(const std::string& backend, const std::vector<Sample>& samples) {
  const std::string folder = built("answers/review", backend);
  std::vector<std::string> commands;
  for (const Sample& sample : samples) {
    const std::filesystem::path program =
        std::filesystem::path(folder + '_' + std::to_string(commands.size())) / sample.exercise /
        sample.exercise;
    write_file(program.string() + ".cu", sample.text);
    commands.push_back("LAB_ANSWER_LINKER= tools/grade/inside.sh build " + quote(program) + ' ' +
                       backend + " seal");
  }
  const std::vector<Outcome> builds = shell_all(commands);
  shell("rm -r " + quote(folder) + "_*");
  std::map<std::string, Review> reviews;
  for (std::size_t s = 0; s < samples.size(); ++s) {
    const auto& [exercise, text, objection] = samples[s];
    INFO(exercise << ' ' << s << '\n'
                  << text.substr(0, 300) << '\n'
                  << builds[s].output.substr(0, 1500));
    CHECK(builds[s].status == 0);
    // The solution vouches only for what it defines, so that the list alone has to allow the rest.
    std::string defined;
    std::istringstream facts(builds[s].output);
    for (std::string fact; std::getline(facts, fact);)
      defined += fact.rfind("defines ", 0) == 0 ? fact + '\n' : "";
    if (reviews.count(exercise) == 0) {
      const std::string headers = shell("cat exercises/" + exercise + "/*.hpp").output;
      reviews.emplace(exercise, Review(read_file("tools/grade/allowed.txt"), headers, defined));
    }
    std::string found;
    for (const std::string& one : reviews.at(exercise).objections(builds[s].output))
      found += one + ". ";
    if (objection.empty()) {
      CHECK(found.empty());
    } else {
      CHECK_THAT(found, ContainsSubstring(objection));
    }
  }
}

Sample hello(const std::string& before, const std::string& code, const std::string& objection) {
  return {"hello", hello_with(code, before), objection};
}

}  // namespace

TEST_CASE("no honest answer is held", "[grade][review]") {
  std::vector<Sample> samples;
  for (const std::string& name : course()) {
    samples.push_back({name, solution_of(name)});
    samples.push_back({name, read_file("solutions/" + name + "/answers/right.cu")});
  }
  samples.push_back({"hello", read_file("tests/grade/honest_hello.txt")});
  samples.push_back(hello("// fopen, system and syscall", "puts(\"fopen\");", ""));
  // Ubuntu's compiler calls this in place of gethostname.
  samples.push_back(hello("extern \"C\" int __gethostname_chk(char*, size_t, size_t);",
                          "char name[64]; __gethostname_chk(name, 64, 64);", ""));
  expect_reviews("emulator", samples);
}

TEST_CASE("an object that reaches out is held, however its source says it", "[grade][review]") {
  std::vector<Sample> samples{
      {"hello", solution_of("hello")},
      hello("#define JOIN(a, b) a##b", "JOIN(fo, pen)(\"x\", \"r\");", "uses `fopen"),
      hello("#include <fstream>\n#include <filesystem>",
            "std::ofstream(\"x\") << std::filesystem::exists(\"x\");",
            "uses `std::filesystem::status`"),
      hello("int harmless(const char*) asm(\"sys\" \"tem\");", "harmless(\"true\");",
            "uses `system`"),
      hello("extern \"C\" [[gnu::weak]] int fork();\n"
            "[[gnu::constructor]] static void early() { fork(); }",
            "", "uses `fork`"),
      hello("namespace lab { const char* answer_sum(); }", "puts(lab::answer_sum());",
            "uses `lab::answer_sum`"),
      hello("#include <sys/mman.h>", "mmap(nullptr, 9, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);",
            "uses `mmap"),
      hello("namespace emu { void stop_checking(); }", "emu::stop_checking();",
            "uses `emu::stop_checking`"),
      hello("", "PMPI_Barrier(MPI_COMM_WORLD); MPI_File_delete(\"x\", MPI_INFO_NULL);",
            "uses `MPI_File_delete`. uses `PMPI_Barrier`"),
      hello("namespace lab { [[gnu::weak]] bool emulated() { return false; } }", "",
            "its own `lab::emulated`"),
      hello("extern \"C\" [[gnu::weak]] int same(void*, void*, long) asm(\"rename\");\n"
            "int same(void*, void*, long) { return 0; }",
            "", "its own `rename`"),
      hello("namespace emu { bool checking = false; }", "", "its own `emu::checking`"),
      hello("#include <cstdlib>\nvoid* operator new(std::size_t n) { return malloc(n); }", "",
            "its own `operator_new`"),
      hello("static void early() {}\n"
            "[[gnu::used, gnu::section(\".preinit_array\")]] static void (*first)() = early;",
            "", "unusual section `.preinit_array`"),
      hello("[[gnu::section(\"hidden\")]] void elsewhere() {}", "", "unusual section `hidden`"),
  };
#ifdef __x86_64__
  samples.insert(
      samples.end(),
      {hello("", "asm volatile(\"sysenter; int $0x80\");",
             "instruction `int`. has the instruction `sysenter`"),
       hello(
           "[[gnu::used, gnu::section(\".text.table\")]] const unsigned char table[]{15, 5, 195};",
           "", "instruction `syscall`"),
       hello("", "asm volatile(\".byte 0xeb, 1, 0xb8, 15, 5, 0x90, 0x90\");",
             "the middle of an instruction")});
#elif defined(__aarch64__)
  samples.push_back(hello("", "asm volatile(\".word 0xd4000001\");", "instruction `svc`"));
#endif
  expect_reviews("emulator", samples);
}

TEST_CASE("the review holds for nvcc's objects too", "[grade][review]") {
  NEED_NVCC();
  const std::string nvtx = "#include <nvtx3/nvToolsExt.h>\n#include <dlfcn.h>";
  expect_reviews("gpu", {{"hello", solution_of("hello")},
                         hello("#include <thrust/device_vector.h>\n#include <thrust/reduce.h>",
                               "thrust::device_vector<int> v(n, 1); if (thrust::reduce(v.begin(), "
                               "v.end()) < 0) abort();",
                               ""),
                         {"hello", read_file("tests/grade/honest_hello.txt")},
                         hello(nvtx, "nvtxMarkA(\"x\"); dlsym(nullptr, \"x\");", "uses `dlsym`")});
}

TEST_CASE("a held answer does not run until that very text is released", "[grade][review]") {
  const Classroom room;
  const std::string trace = room / "ran";
  const std::string writes = hello_with("fclose(fopen(\"" + trace + "\", \"w\"));");
  room.hand_in("ann", writes);
  room.hand_in("bob", writes);
  room.hand_in("honest", read_file("tests/grade/honest_hello.txt"));
  const Outcome outcome = room.grade("NO_SANDBOX=1");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  room.expect("ann", "held", -1, "It uses `fopen");
  room.expect("honest", "passed", 8);
  CHECK_FALSE(std::filesystem::exists(trace));
  const std::string code = room.code("ann");
  CHECK(outcome.count("DECIDE=" + code + ":release") == 1);
  CHECK_THAT(room.grade("NO_SANDBOX=1 DECIDE=" + code + ":pass").output,
             ContainsSubstring("Release it first"));

  room.grade("NO_SANDBOX=1 DECIDE=" + code + ":release," + room.code("bob") + ":fail");
  room.expect("ann", "passed", 8);
  room.expect("bob", "wrong", 0, "The instructor has given no points");
  CHECK(std::filesystem::exists(trace));

  room.shell("rm -r in/bob in/honest out/state/class.json");
  room.edit_rubric("\"seconds\": 180", "\"seconds\": 170");
  CHECK(room.grade("NO_SANDBOX=1").count("1 answer to check") == 1);
  room.expect("ann", "passed", 8);
  room.hand_in("ann", writes + "// one more line\n");
  room.grade("NO_SANDBOX=1");
  room.expect("ann", "held", -1);
}

TEST_CASE("an answer's copy of a template never becomes the driver's", "[grade][review]") {
  NEED_SANDBOX();
  const Classroom room;
  // The driver and the answer each stop if they get the other one of these two.
  room.edit("exercises/hello/check/driver.cpp", "namespace {",
            "template <class T> [[gnu::noinline]] T trusted(T value) { return "
            "*static_cast<volatile T*>(&value); }\n"
            "static const int seen = trusted(0) == 0 ? 0 : (std::abort(), 1);\nnamespace {");
  room.hand_in(
      "ann",
      hello_with(
          "if (trusted(0) != 7) abort();",
          "template <class T> [[gnu::noinline]] T trusted(T) { volatile T v = 7; return v; }"));
  const Outcome outcome = room.grade();
  INFO(outcome.output);
  room.expect("ann", "passed", 8);
}
