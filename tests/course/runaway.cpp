// Answers that print or allocate without end, that leave without a word, or that no compiler can
// read.
#include "support/corpus.hpp"
#include "support/machine.hpp"

namespace {

// `make GOAL` for hello, with that text as the answer.
Outcome make_with(const std::string& answer, const std::string& goal = "check") {
  const Scratch scratch;
  write_file(scratch / "my hello.cu", answer);
  return shell("make -j1 EX=hello BACKEND=emulator " + goal +
               " ANSWER=" + quote(scratch / "my hello.cu"));
}

// The solution with `code` at the start of `decode`, on line 17.
std::string hello_with(const std::string& code) {
  std::string answer =
      "#include <unistd.h>\n#include <csignal>\n#include <iostream>\n" + solution_of("hello");
  const std::string start = "unsigned threads) {";
  return answer.insert(answer.find(start) + start.size(), code);
}

}  // namespace

TEST_CASE("endless output or allocation is stopped at its line", "[runaway]") {
  const auto [code, goal, words] = GENERATE(table<std::string, std::string, std::string>({
      {"for (;;) puts(\"x\");", "check", "printed over a million lines"},
      {"for (;;) std::cerr << std::string(999, 'x');", "check", "printed over 16 MiB"},
      {"for (;;) puts(std::string(999, 'x').c_str());", "run", "printed over 16 MiB"},
      {"for (;;) { void* volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }", "check",
       "used over 1 GiB of host memory"},
      {"for (void* p;;) cudaMalloc(&p, 1 << 26);", "check", "allocates again and again"},
  }));
  const Outcome outcome = make_with(hello_with(code), goal);
  INFO(code);
  CHECK(outcome.count("Error 1") == 1);
  CHECK(outcome.count("\n") < 3000);
  const Outcome end{0, outcome.output.substr(outcome.output.rfind("FAIL"))};
  CHECK_THAT(end.prose(), ContainsSubstring(words) && ContainsSubstring("Where: hello.cu:17"));
}

TEST_CASE("a right answer that prints too much passes, with its output cut", "[runaway]") {
  const Outcome outcome = make_with(hello_with("for (int i = 0; i < 999; ++i) puts(\"mine\");"));
  CHECK(outcome.status == 0);
  CHECK(outcome.count("mine\n") == 100);
  CHECK_THAT(outcome.output, ContainsSubstring("cut here, after 100 lines.]\nhello (emulator"));
}

TEST_CASE("an answer that ends the program has no verdict, and fails", "[runaway]") {
  const std::string code = GENERATE("_exit(0);", "quick_exit(2);", "raise(SIGKILL);");
  const Outcome outcome = make_with(hello_with(code));
  CHECK(outcome.count("Error 1") == 1);
  CHECK_THAT(outcome.output, ContainsSubstring("ended without a verdict"));
}

TEST_CASE("a failed check has the status 1, whatever the launcher returns", "[runaway]") {
  const Scratch scratch;
  write_file(scratch / "lossy", std::string("shift 2; \"$@\"; exit ") + GENERATE("0", "9"));
  write_file(scratch / "hello.cu", mistake_named("hello", "kernel not waited for"));
  REQUIRE(scratch.shell("chmod +x lossy").status == 0);
  const Outcome outcome =
      shell("PATH=" + quote(scratch / "") + ":$PATH make -j1 EX=hello BACKEND=emulator check " +
            "MPIEXEC=lossy ANSWER=" + quote(scratch / "hello.cu"));
  CHECK_THAT(outcome.output, ContainsSubstring("correct    FAIL") && ContainsSubstring("Error 1"));
}

TEST_CASE("a character from a slide gets one line with its place", "[saved]") {
  const Scratch scratch;
  const auto check = [&](const std::string& text) {
    write_file(scratch / "a.cu", text);
    return scratch.shell(quote(std::filesystem::current_path() / "base/text/check_source.sh") +
                         " a.cu");
  };
  const std::pair<std::string, std::string> faults[] = {
      {"int\u00a0a;", "1:4: error: here is a no-break space"},
      {"int\xa0 a;", "1:4: error: here is a no-break space"},
      {"\ufeff// é\r\nint \u00e9\u200bb;", "2:6: error: here is an invisible character"},
      {"/* a\n*/ f(1'000, \u201cx\u201d);", "2:13: error: here is a curly quote"},
      {"f('\"', n \u2013 1);", "1:10: error: here is a dash"},
      {"a \u2264 b", "1:3: error: here is a symbol"},
      {std::string("\xff\xfei\0n\0", 6), "1:1: error: this file is saved as UTF-16"}};
  for (const auto& [text, message] : faults) {
    const Outcome outcome = check(text);
    CHECK_THAT(outcome.output, ContainsSubstring("a.cu:" + message));
    CHECK(outcome.count("\n") == 1);
    CHECK(outcome.status == 1);
  }
  for (const char* fine : {"\ufeffint a; // \u201cx\u201d\u00a0", "/*\n\u200b caf\xe9 */",
                           "f(\"\\\"\u2013\");", "R\"x(\n\")\u00a0)x\"", "double \u03b1;"})
    CHECK(check(fine).output.empty());

  const Outcome outcome = make_with(hello_with("\u200b"));
  CHECK(outcome.count("error") == 1);
  CHECK_THAT(outcome.output, ContainsSubstring("my hello.cu:17:39: error: here is an invisible"));
}
