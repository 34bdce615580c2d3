#include "examiner.hpp"

#include "both.hpp"

namespace {

Grade machine_fault(const Grade& solution) {
  Grade grade{Status::not_graded, "The reference solution fails on the grading machine too (" +
                                      name_of(solution.status) +
                                      "), so this says nothing about the answer."};
  grade.review = solution.details;  // not for the student: a compiler quotes the source
  grade.retry = true;
  return grade;
}

Grade checked(const Attempt& attempt, Turn::Kind turn) {
  const Turn checking(attempt.needs_gpu() ? Turn::alone : turn);
  return attempt.check();
}

}  // namespace

std::unique_ptr<Attempt> Examiner::built(const Trial& trial, const std::string& text,
                                         Turn::Kind turn) const {
  auto attempt = std::make_unique<Attempt>(setting_, trial.backend, trial.exercise, text);
  const Turn building(turn);
  attempt->build();
  return attempt;
}

Grade Examiner::try_solution(const Trial& trial, Turn::Kind turn) const {
  return checked(*built(trial, setting_.kit.solution(trial.exercise), turn), turn);
}

// From the first time that it is needed. A partial pass is no fault of the machine.
const Examiner::Reference& Examiner::reference(const Trial& trial) {
  const std::lock_guard lock(mutex_);
  const std::string key = trial.backend + '/' + trial.exercise;
  if (const auto known = references_.find(key); known != references_.end()) return known->second;
  const Kit& kit = setting_.kit;
  Grade grade;
  std::string facts;
  for (const Turn::Kind turn : {Turn::shared, Turn::alone}) {
    const auto attempt = built(trial, kit.solution(trial.exercise), turn);
    facts = attempt->facts();
    grade = checked(*attempt, turn);
    if (grade.status == Status::passed) break;
  }
  const Review review(kit.allowed(), kit.headers(trial.exercise), facts);
  return references_.emplace(key, Reference{grade, review}).first->second;
}

std::optional<Grade> Examiner::hold(const Trial& trial, const Attempt& attempt,
                                    const Entry& entry) {
  constexpr std::size_t most_named = 8;
  if (entry.is_released) return std::nullopt;
  const std::vector<std::string> objections = reference(trial).review.objections(attempt.facts());
  if (objections.empty()) return std::nullopt;
  Grade grade{Status::held,
              "It waits for the instructor's review, since no answer should need this:"};
  for (std::size_t o = 0; o < std::min(objections.size(), most_named); ++o)
    grade.details += "\n  It " + objections[o] + '.';
  if (objections.size() > most_named) grade.details += "\n  And more of the kind.";
  grade.backend = trial.backend;
  return grade;
}

Grade Examiner::grade_on(const Trial& trial, const Attempt& first, const Entry& entry) {
  Grade grade = checked(first, Turn::shared);

  // A full disk, a busy machine or a lost GPU looks like any of the others. The emulator's verdicts
  // depend on none of those.
  const bool is_certain = grade.status == Status::passed ||
                          (grade.status <= Status::wrong && trial.backend == "emulator");
  if (!is_certain) {
    const Turn::Kind turn = grade.status == Status::not_compiling ? Turn::shared : Turn::alone;
    // A GPU may forgive a race the second time, so a wrong result stands if the machine is sound.
    if (grade.status != Status::wrong) {
      const auto second = built(trial, entry.text, turn);
      if (const auto held = hold(trial, *second, entry)) return *held;
      grade = checked(*second, turn);
    }
    if (grade.status != Status::passed) {
      const Grade control = try_solution(trial, turn);
      if (control.status != Status::passed) return machine_fault(control);
    }
  }

  // It has come twice, and the solution does not share it. Beside a GPU, that has the last word.
  if (grade.blames_machine && trial.backend == setting_.kit.backends().back()) {
    grade.status = Status::crashed;
    grade.mistake = "It asks for more than the machine has.";
    grade.details += "\nThe reference solution runs on this machine, so the answer is the cause.";
  }
  return grade;
}

// A failed check lists nothing as owed, but the cases that the solution leaves out, it has too.
Grade Examiner::with_owed_cases(const Trial& trial, Grade grade) {
  if (grade.status == Status::technique_failed && grade.owed.empty()) {
    for (const Owed& owed : reference(trial).grade.owed) {
      if (owed.part == "correct") grade.owed.push_back(owed);
    }
  }
  return grade;
}

Grade Examiner::grade(const std::string& exercise, const std::string& text, bool is_released) {
  const Entry entry{text, is_released};
  std::vector<Trial> trials;
  for (const std::string& backend : setting_.kit.backends()) {
    const Grade& solution = reference(trials.emplace_back(Trial{backend, exercise})).grade;
    if (solution.status != Status::passed) return machine_fault(solution);
  }
  const auto verdict = [&] {
    // Both programs are reviewed before either runs.
    std::vector<std::unique_ptr<Attempt>> attempts;
    for (const Trial& trial : trials) {
      attempts.push_back(built(trial, text, Turn::shared));
      if (const auto held = hold(trial, *attempts.back(), entry)) return *held;
    }
    Grade first =
        with_owed_cases(trials.front(), grade_on(trials.front(), *attempts.front(), entry));
    if (trials.size() == 1 || is_final_beside_gpu(first)) return first;
    Grade on_gpu = grade_on(trials.back(), *attempts.back(), entry);
    // It is right, and slow for a known reason, so it keeps the points for its values.
    if (first.status == Status::technique_failed && on_gpu.ran_out_when_timed)
      on_gpu.status = Status::technique_failed;
    return joined(first, with_owed_cases(trials.back(), on_gpu));
  };
  Grade grade = verdict();
  grade.reference_speed = reference(trials.back()).grade.speed;
  return grade;
}
