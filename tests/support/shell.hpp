// Running the product as a user does. The tests start in the repository's root.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

struct Outcome {
  int status;
  std::string output;  // standard output and error

  // With the lines joined, so that a test need not know where a message wraps.
  std::string prose() const;
  int count(const std::string& text) const;
};

// Runs `command` in sh, without the settings of an outer make, site or Slurm job, with MPI on
// loopback, and with no real cluster in reach. Open MPI 5's launcher is left to choose: it refuses
// loopback on a machine that has another interface.
Outcome shell(const std::string& command);

// The same for many commands, as many at a time as there are cores.
std::vector<Outcome> shell_all(const std::vector<std::string>& commands);

// One word for sh.
std::string quote(const std::string& text);

// A path in the build folder.
std::string built(const std::string& path, const std::string& backend = "emulator");

std::vector<std::string> course();

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);

// A folder that is removed at the end. Its name has a space and an accent.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  Outcome shell(const std::string& command) const;

 private:
  std::filesystem::path path_;
};
