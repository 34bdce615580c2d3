#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "commands.hpp"
#include "result.hpp"
#include "share.hpp"
#include "system.hpp"

namespace learn {
namespace {

volatile std::sig_atomic_t was_interrupted = 0;

// The old result still counts as progress if the new check never judges the answer, as after
// Ctrl-C or in a job without a GPU. Another job may have moved it first.
void set_aside(const std::string& result) {
  const std::string earlier = earlier_file(result);
  if (Result(read_text(result)).replaces(Result(read_text(earlier))))
    std::rename(result.c_str(), earlier.c_str());
  unlink(result.c_str());
}

// Ctrl-C and Slurm signal the ranks too. This process waits for them, so that it can tidy up.
int run_to_its_end(const Words& command) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, [](int) { was_interrupted = 1; }) == SIG_IGN)
      std::signal(signal, SIG_IGN);  // as under nohup
  }
  const pid_t child = fork();
  if (child == 0) _exit(become(command));
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    std::perror(command[0].c_str());
    return 3;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int check(const std::string& result, Words command) {
  if (!make_folders_for(result)) return 1;
  const std::string file = result.substr(result.rfind('/') + 1);
  const std::string name = file.substr(0, file.rfind(".json"));
  // The results of a solution, of an ANSWER and of grading lie elsewhere.
  const bool is_own = result == ".lab/results/exercises/" + file;
  if (is_own) announce_sharing();
  set_aside(result);
  for (const char* word : {"--check", "--result", result.c_str()}) command.emplace_back(word);
  const int status = run_to_its_end(command);
  const bool has_begun = unlink((result + ".begun").c_str()) == 0;  // the driver writes it
  if (was_interrupted != 0) return 130;
  using Outcome = Result::Outcome;
  const Outcome outcome = Result(read_text(result)).outcome;
  if (is_own && outcome != Outcome::not_judged) share_check(name, true);
  // MPICH's launcher can lose a rank's status, or give the signal with which it ended the others.
  const bool has_failed = outcome == Outcome::not_correct || outcome == Outcome::wrong_technique;
  if (has_failed && (status == 0 || status > 3)) return 1;
  if (!has_begun || is_file(result)) return status;

  std::printf(
      "%s: FAIL  The program ended without a verdict, with status %d.\n"
      "  Likely cause: Your code calls _exit, quick_exit or MPI_Abort. Return to the driver "
      "instead.\n"
      "  If it does not, the system killed it, for example because a job ran out of memory.\n",
      name.c_str(), status);
  if (is_own) share_check(name, false);
  return 1;
}

}  // namespace learn
