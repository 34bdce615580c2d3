// The grader's command line. `make grade` runs it through grade.sh.
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <clocale>
#include <cstdio>

#include "steps.hpp"

namespace {

std::size_t answers_left(const Store& store) {
  std::size_t left = 0;
  for (const Student& student : store.load_class().students) {
    for (const Answer& answer : student.answers) left += store.is_waiting(answer) ? 1 : 0;
  }
  return left;
}

void print_usage() {
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  std::printf("used %.3f s and %ld KiB\n", seconds(own.ru_utime) + seconds(own.ru_stime),
              own.ru_maxrss);
}

}  // namespace

int main(int argc, char** argv) try {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  CLI::App app("Grades a class. See docs/grading.md.");
  std::string kit_folder;
  std::string report_folder;
  std::string rubric_file;
  std::string submissions;
  Sandbox sandbox;
  Share share;
  app.add_option("--kit", kit_folder, "what kit.sh has made")->required();
  app.add_option("--report", report_folder)->required();
  app.add_option("--rubric", rubric_file)->required();
  const auto* usage =
      app.add_flag("--usage", "end with the grader's own processor time and memory");
  app.require_subcommand(1);

  auto* collecting = app.add_subcommand("collect", "find each student's answers");
  collecting->add_option("submissions", submissions)->required();
  auto* working = app.add_subcommand("work", "check those that have no grade");
  working->add_option("--part", share.part, "from 0");
  working->add_option("--parts", share.parts)->check(CLI::PositiveNumber);
  working->add_option("--parallel", share.parallel);
  working->add_option("--show", sandbox.shown, "a folder that the sandbox can read");
  working->add_option("--hide", sandbox.hidden, "one that it cannot, wherever that lies");
  working->add_flag("--no-sandbox", sandbox.off);
  const auto* counting = app.add_subcommand("left", "count those");
  const auto* reporting = app.add_subcommand("report", "write the marks and the feedback");
  CLI11_PARSE(app, argc, argv);

  const Kit kit{kit_folder};
  const Store store(report_folder);
  const Rubric rubric(rubric_file, kit.course());
  sandbox.tree = kit.tree();
  sandbox.hidden.push_back(report_folder);

  if (*collecting) collect(submissions, kit, rubric.limits, store);
  if (*working) work(kit, sandbox, rubric.limits, store, share);
  if (*counting) std::printf("%zu\n", answers_left(store));
  const bool is_whole = !*reporting || report(report_folder, rubric, store);
  if (*usage) print_usage();
  return is_whole ? 0 : 3;
} catch (const std::exception& error) {
  std::fprintf(stderr, "grade: %s.\n", error.what());
  return 2;
}
