// A class, what it handed in, and what became of each answer.
#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

enum class Status {
  passed,
  technique_failed,
  wrong,
  crashed,
  timed_out,
  not_compiling,
  untouched,
  missing,
  refused,
  ambiguous,
  not_graded,
};

// As in the files, in the order above.
constexpr std::array status_names{"passed",    "technique failed", "wrong",     "crashed",
                                  "timed out", "not compiling",    "untouched", "missing",
                                  "refused",   "ambiguous",        "not graded"};

inline std::string name_of(Status status) { return status_names.at(static_cast<int>(status)); }

// The others are left to the instructor, and get no mark rather than a zero.
inline bool has_mark(Status status) { return status < Status::ambiguous; }
inline bool is_correct(Status status) { return status <= Status::technique_failed; }

struct Grade {
  Status status = Status::not_graded;
  std::string details = {};  // for the student
  std::string mistake = {};  // the same words for all who made it
  std::string review = {};   // why the instructor should look at it
  std::string backend = {};  // empty if nothing ran
  std::string device = {};
  std::uint32_t seed = 0;
  double speed = 0;                   // a share of the hardware's limit; 0 if not measured
  double reference_speed = 0;         // the solution's, in the same run
  bool retry = false;                 // the machine was at fault, so the next run tries again
  bool technique_is_counted = false;  // by the emulator, whose verdict then holds for a GPU
};

struct Answer {
  std::string exercise;
  std::string file = {};  // where in the submission it was
  std::string key = {};  // of its text and its grade in the store; empty if there is nothing to run
  Grade grade = {};      // if there is nothing to run
};

struct Student {
  std::string name;
  std::string id = {};  // from Moodle or Canvas
  std::vector<Answer> answers = {};
};

struct Class {
  std::vector<std::string> exercises;
  std::string backend;
  std::vector<Student> students;
};

// Stops the grader with this message. What was graded is kept.
struct Stop : std::runtime_error {
  using std::runtime_error::runtime_error;
};
