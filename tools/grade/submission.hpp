// Reading what one student sent. Nothing is unpacked onto the disk, and no link is followed.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "files.hpp"

constexpr std::size_t largest_answer = 256 << 10;

struct Source {
  std::string path;  // from the folder of submissions, through any archives
  std::string name;
  std::string text;  // cut off just past the limit
};

// The submission breaks a rule or is damaged.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Submission {
 public:
  // Adds a folder, an archive or a file, whose name is taken to be `name`. Throws a Refusal; any
  // other exception is this machine's fault.
  void add(const fs::path& entry, const std::string& name);

  std::vector<Source> sources;
  std::vector<std::string> others;  // the first few files that were not used

 private:
  void add_folder(const fs::path& folder, const std::string& path);
  void add_file(const fs::path& file, const std::string& path, const std::string& name);
  void add_archive(const std::string& bytes, const std::string& path, int depth);
  void add_source(Source source);
  void add_other(const std::string& description);
  void count(const std::string& path, std::uint64_t bytes);

  std::uint64_t files_ = 0;
  std::uint64_t bytes_ = 0;
};
