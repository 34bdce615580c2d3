// Grading one answer, so that a fault of the machine is never taken for the student's.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "attempt.hpp"
#include "turn.hpp"

// Several threads may use it.
class Examiner {
 public:
  explicit Examiner(Attempt::Setting setting) : setting_(setting) {}

  Grade grade(const std::string& exercise, const std::string& text);

 private:
  struct Trial {
    std::string backend;
    std::string exercise;
  };

  Grade grade_on(const Trial& trial, const std::string& text);
  Grade attempt(const Trial& trial, const std::string& text, Turn::Kind turn) const;
  Grade try_solution(const Trial& trial, Turn::Kind turn) const;
  Grade reference(const Trial& trial);

  Attempt::Setting setting_;
  std::mutex mutex_;
  std::map<std::string, Grade> references_;
};
