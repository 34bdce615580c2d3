// A class, what it handed in, and what became of each answer.
#pragma once

#include <algorithm>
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
  held,
  partial,
  not_graded,
};

// As in the files, in the order above.
constexpr std::array status_names{"passed",    "technique failed", "wrong",     "crashed",
                                  "timed out", "not compiling",    "untouched", "missing",
                                  "refused",   "ambiguous",        "held",      "partial",
                                  "not graded"};

inline std::string name_of(Status status) { return status_names.at(static_cast<int>(status)); }

// The others are left to the instructor, and get no mark rather than a zero.
inline bool has_mark(Status status) { return status < Status::ambiguous; }
inline bool is_correct(Status status) { return status <= Status::technique_failed; }

// What a check could not judge.
struct Owed {
  std::string part;  // "correct" or "technique"
  std::string what;
  std::string command = {};  // that judges it
  bool on_emulator = false;  // a full pass there settles it
};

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
  std::vector<Owed> owed = {};        // with any, the status is not final, and the mark stays open
  bool technique_is_counted = false;  // by the emulator, whose verdict then holds for a GPU
  bool blames_machine = false;        // the driver did, and no lack of the emulator is the cause
  bool is_excess = false;             // of memory or output, of which a GPU may need less
  bool ran_out_when_timed = false;    // of time, after all its cases had passed
  bool is_decided = false;            // by the instructor, so no command repeats it
};

inline bool owes(const Grade& grade, const std::string& part) {
  return std::any_of(grade.owed.begin(), grade.owed.end(),
                     [&](const Owed& owed) { return owed.part == part; });
}

// A file that could be the answer.
struct Candidate {
  std::string file;       // where in the submission it was
  std::string key = {};   // of its text and its grade in the store; empty if it is too large
  std::string code = {};  // for DECIDE. It stands for the student, the exercise and the text
};

struct Answer {
  std::string exercise;
  std::string file = {};  // these three are those of the candidate that is used
  std::string key = {};   // empty if there is nothing to run
  std::string code = {};
  Grade grade = {};  // if there is nothing to run
  std::vector<Candidate> candidates = {};
  bool is_doubtful = false;  // another candidate may be the later work
  std::string remark = {};   // on where the file comes from

  Candidate used() const { return {file, key, code}; }
  void use(const Candidate& one) {
    file = one.file;
    key = one.key;
    code = one.code;
  }
};

struct Student {
  std::string name;
  std::string id = {};                 // from Moodle or Canvas
  std::vector<Answer> answers = {};    // one for each exercise of the class
  std::vector<Answer> set_aside = {};  // for exercises that only an earlier run graded
  std::string entry = {};  // one of theirs in SUBMISSIONS, the last time that they handed in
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
