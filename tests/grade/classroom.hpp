// An instructor's checkout, with the submissions in `in` and the report in `out`.
#pragma once

#include <nlohmann/json.hpp>

#include "support/checkout.hpp"
#include "support/corpus.hpp"

#define NEED_SANDBOX()                                                                           \
  if (const Outcome trial = shell("bwrap --unshare-all --dev-bind / / true"); trial.status != 0) \
  SKIP("bubblewrap cannot run here: " + trial.output)

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != std::string::npos);
  return text.replace(text.find(from), from.size(), to);
}

inline std::string right_hello() { return read_file("solutions/hello/answers/right.cu"); }

// A right answer that first runs `code`.
inline std::string hello_with(const std::string& code, const std::string& before = "") {
  return before + '\n' +
         replaced(solution_of("hello"), "  cudaError_t status", code + "\n  cudaError_t status");
}

class Classroom : public Checkout {
 public:
  static constexpr const char* command =
      "grade SUBMISSIONS=in REPORT=out EXERCISES=hello BACKEND=emulator ";

  enum class Compiles { cached, anew };
  explicit Classroom(Compiles compiles = Compiles::cached) {
    if (compiles == Compiles::anew) return;
    const Outcome outcome =
        shell("[ -z \"$LAB_CACHE\" ] || " +
              quote(std::filesystem::absolute("tests/mocks/cached_grading.sh")));
    INFO(outcome.output);
    REQUIRE(outcome.status == 0);
  }

  void hand_in(const std::string& student, const std::string& hello) const {
    write_file(*this / "in" / student / "hello.cu", hello);
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    write_file(*this / file, replaced(read_file(*this / file), from, to));
  }
  void edit_rubric(const std::string& from, const std::string& to) const {
    edit("tools/grade/rubric.json", from, to);
  }

  Outcome grade(const std::string& settings = "", const std::string& variables = "") const {
    return make(command + settings, variables);
  }

  // Nothing is compiled, and every answer passes: for tests of what is done with the marks.
  void pass_at_once() const {
    write_file(*this / "tools/grade/inside.sh", read_file("tools/bench/instant_check.sh"));
  }

  // Grades, and then once more with all that was held released.
  Outcome grade_released(const std::string& settings = "",
                         const std::string& variables = "") const {
    grade(settings, variables);
    std::string decisions;
    const nlohmann::json all = grades();
    for (const nlohmann::json& one : all["students"]) {
      if (one["answers"]["hello"]["status"] == "held") decisions += code(one["name"]) + ":release,";
    }
    return grade(settings + " DECIDE=" + decisions, variables);
  }

  std::string code(const std::string& name, const std::string& exercise = "hello") const {
    return student(name)["answers"][exercise]["code"];
  }

  nlohmann::json grades() const {
    return nlohmann::json::parse(read_file(*this / "out/grades.json"));
  }

  nlohmann::json student(const std::string& name) const {
    const nlohmann::json all = grades();
    for (const nlohmann::json& one : all["students"]) {
      if (one["name"] == name) return one;
    }
    throw std::runtime_error("there is no student " + name + " in " + all.dump());
  }

  // Checks the status, the total and some words of the feedback. A total below 0 means none.
  void expect(const std::string& name, const std::string& status, double total,
              const std::string& words = "") const {
    const nlohmann::json one = student(name);
    INFO(one.dump(1));
    CHECK(one["answers"]["hello"]["status"] == status);
    CHECK(one["total"] == (total < 0 ? nlohmann::json() : nlohmann::json(total)));
    const Outcome feedback{0, read_file(*this / "out" / one["feedback"].get<std::string>())};
    CHECK_THAT(feedback.prose(), ContainsSubstring(words));
  }
};
