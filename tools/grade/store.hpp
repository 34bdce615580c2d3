// The folder state/ of a report, from which grading resumes. A grade is a file of its own, named by
// a key that stands for the student, the answer's text and the drivers. So nothing can count twice,
// and the tasks of a job array need no lock.
#pragma once

#include <optional>
#include <string>

#include "class.hpp"
#include "files.hpp"

class Store {
 public:
  explicit Store(const fs::path& report) : folder_(report / "state") {}

  void save_class(const Class& all) const;
  Class load_class() const;

  void save_text(const std::string& key, const std::string& text) const;
  std::string load_text(const std::string& key) const;

  void save_grade(const std::string& key, const Grade& grade) const;
  std::optional<Grade> load_grade(const std::string& key) const;

  bool is_waiting(const Answer& answer) const;

 private:
  fs::path folder_;
};
