// Checks run side by side, but a timed run or a second attempt has the machine to itself.
#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "class.hpp"
#include "files.hpp"

// A lock on a file, so that it also holds between two graders. Jobs with different GPUs of one
// node have different files.
class Turn {
 public:
  enum Kind { shared = LOCK_SH, alone = LOCK_EX };

  explicit Turn(Kind kind) {
    const char* gpus = std::getenv("SLURM_JOB_GPUS");
    const std::string path = "/tmp/mpi-cuda-lab-grader." + std::to_string(getuid()) + '.' +
                             digest(gpus != nullptr ? gpus : "");
    // Whoever waits holds the gate, so that later arrivals cannot keep overtaking.
    const int gate = lock(path + ".gate", alone);
    file_ = lock(path + ".turn", kind);
    release(gate);
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() { release(file_); }

 private:
  static int lock(const std::string& path, Kind kind) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (file < 0 || flock(file, kind) != 0) throw Stop("cannot lock " + path);
    return file;
  }

  static void release(int file) {
    flock(file, LOCK_UN);
    close(file);
  }

  int file_;
};
