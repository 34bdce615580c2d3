#include "support/shell.hpp"

#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>

#include "threads/parallel.hpp"

std::string Outcome::prose() const { return std::regex_replace(output, std::regex("\n *"), " "); }

int Outcome::count(const std::string& text) const {
  int found = 0;
  for (auto at = output.find(text); at != std::string::npos; at = output.find(text, at + 1))
    ++found;
  return found;
}

Outcome shell(const std::string& command) {
  const std::string script =
      "exec 2>&1; unset MAKEFLAGS MAKELEVEL EX SOLUTION ARGS NP SEED TIME_LIMIT BACKEND GPUS "
      "CUDA_AWARE COUNTS LAB_COUNTS LAB_GPUS LAB_CUDA_AWARE SLURM_JOB_ID SLURM_NTASKS "
      "SLURM_STEP_NUM_TASKS "
      "SLURM_JOB_GPUS SLURM_STEP_GPUS SITE LAB_SITE LAB_SITE_FILE LAB_JOB_LAUNCHER; "
      "export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo "
      // An MPI starts in half the time without a search for network and graphics cards.
      "HWLOC_COMPONENTS=-pci,-linuxio HWLOC_PLUGINS_PATH=/dev/null OMPI_MCA_mtl=^psm,psm2,ofi "
      "PMIX_MCA_gds=hash "
      "HYDRA_IFACE=lo SLURM_CONF=/dev/null LAB_SITE_LOADED=1; " +
      command;
  FILE* pipe = popen(script.c_str(), "re");
  if (pipe == nullptr) throw std::runtime_error("cannot start sh");
  std::string output;
  std::array<char, 4096> block{};
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), pipe))
    output.append(block.data(), got);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

std::vector<Outcome> shell_all(const std::vector<std::string>& commands) {
  std::vector<Outcome> outcomes(commands.size());
  lab::parallel_for(commands.size(), 1,
                    [&](lab::Range one) { outcomes[one.first] = shell(commands[one.first]); });
  return outcomes;
}

std::string quote(const std::string& text) {
  return "'" + std::regex_replace(text, std::regex("'"), "'\\''") + "'";
}

std::string built(const std::string& path, const std::string& backend) {
  const char* folder = std::getenv("BUILD");
  return std::string(folder != nullptr ? folder : "build") + '/' + backend + '/' + path;
}

std::vector<std::string> course() {
  std::vector<std::string> names;
  std::istringstream lines(read_file("exercises/course.txt"));
  const char* only = std::getenv("LAB_ONLY");
  const std::string chosen = only != nullptr ? only : "";
  for (std::string line; std::getline(lines, line);) {
    const std::string name = line.substr(0, line.find(' '));
    if (chosen.empty() || (' ' + chosen + ' ').find(' ' + name + ' ') != std::string::npos)
      names.push_back(name);
  }
  return names;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

void write_file(const std::filesystem::path& path, const std::string& text) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path) << text;
}

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "lab tést XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Outcome Scratch::shell(const std::string& command) const {
  return ::shell("cd " + quote(path_) + " && " + command);
}
