// Grading one answer, so that a fault of the machine is never taken for the student's.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "attempt.hpp"
#include "review.hpp"
#include "turn.hpp"

// Several threads may use it.
class Examiner {
 public:
  explicit Examiner(Attempt::Setting setting) : setting_(setting) {}

  // Unless it `is_released`, an answer that the review objects to is held, and never runs.
  Grade grade(const std::string& exercise, const std::string& text, bool is_released);

 private:
  struct Trial {
    std::string backend;
    std::string exercise;
  };

  // The solution on this machine.
  struct Reference {
    Grade grade;
    Review review;
  };

  struct Entry {
    const std::string& text;
    bool is_released;
  };

  std::unique_ptr<Attempt> built(const Trial& trial, const std::string& text,
                                 Turn::Kind turn) const;
  Grade try_solution(const Trial& trial, Turn::Kind turn) const;
  const Reference& reference(const Trial& trial);
  std::optional<Grade> hold(const Trial& trial, const Attempt& attempt, const Entry& entry);
  Grade grade_on(const Trial& trial, const Attempt& first, const Entry& entry);
  Grade with_owed_cases(const Trial& trial, Grade grade);

  Attempt::Setting setting_;
  std::mutex mutex_;
  std::map<std::string, Reference> references_;
};
