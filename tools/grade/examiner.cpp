#include "examiner.hpp"

namespace {

Grade machine_fault(const Grade& solution) {
  Grade grade{Status::not_graded, "The reference solution fails on the grading machine too (" +
                                      name_of(solution.status) +
                                      "), so this says nothing about the answer."};
  grade.review = solution.details;  // not for the student: a compiler quotes the source
  grade.retry = true;
  return grade;
}

}  // namespace

Grade Examiner::attempt(const Trial& trial, const std::string& text, Turn::Kind turn) const {
  Attempt attempt(setting_, trial.backend, trial.exercise, text);
  {
    const Turn building(turn);
    attempt.build();
  }
  const Turn checking(attempt.needs_gpu() ? Turn::alone : turn);
  return attempt.check();
}

Grade Examiner::try_solution(const Trial& trial, Turn::Kind turn) const {
  return attempt(trial, setting_.kit.solution(trial.exercise), turn);
}

// The solution's grade on this machine, from the first time that it is needed.
Grade Examiner::reference(const Trial& trial) {
  const std::lock_guard lock(mutex_);
  const std::string key = trial.backend + '/' + trial.exercise;
  if (references_.count(key) == 0) {
    const Grade first = try_solution(trial, Turn::shared);
    references_[key] = first.status == Status::passed ? first : try_solution(trial, Turn::alone);
  }
  return references_[key];
}

Grade Examiner::grade_on(const Trial& trial, const std::string& text) {
  const Grade solution = reference(trial);
  if (solution.status != Status::passed) return machine_fault(solution);
  Grade grade = attempt(trial, text, Turn::shared);

  // A full disk, a busy machine or a lost GPU looks like any of the others. The emulator's verdicts
  // depend on none of those.
  const bool is_certain = grade.status == Status::passed ||
                          (grade.status <= Status::wrong && trial.backend == "emulator");
  if (!is_certain) {
    const Turn::Kind turn = grade.status == Status::not_compiling ? Turn::shared : Turn::alone;
    // A GPU may forgive a race the second time, so a wrong result stands if the machine is sound.
    if (grade.status != Status::wrong) grade = attempt(trial, text, turn);
    if (grade.status != Status::passed) {
      const Grade control = try_solution(trial, turn);
      if (control.status != Status::passed) return machine_fault(control);
    }
  }
  grade.reference_speed = solution.speed;
  return grade;
}

Grade Examiner::grade(const std::string& exercise, const std::string& text) {
  const std::vector<std::string> backends = setting_.kit.backends();
  // As in `make check`, the emulator's findings count, and where it cannot tell, the GPU decides.
  Grade findings;
  if (backends.size() > 1) {
    findings = grade_on({backends.front(), exercise}, text);
    if (findings.retry || findings.status == Status::wrong || findings.status == Status::crashed) {
      findings.reference_speed = reference({backends.back(), exercise}).speed;
      return findings;
    }
  }
  Grade grade = grade_on({backends.back(), exercise}, text);
  if (is_correct(grade.status) && findings.technique_is_counted) {
    grade.status = findings.status;
    grade.details = findings.details;
    grade.mistake = findings.mistake;
    grade.review = findings.review;
    if (findings.status != Status::passed) {  // what repeats the failure
      grade.backend = findings.backend;
      grade.seed = findings.seed;
    }
  }
  if (is_correct(grade.status) && text.find("// BEGIN SOLUTION") != std::string::npos)
    grade.review += "It has the markers of the reference solution. ";
  return grade;
}
