// plot TITLE strong|weak gpu|emulator SVG_FILE <CSV
#include <fstream>
#include <iostream>

#include "sweep.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::vector<Run> runs = read_runs(std::cin);
  if (words.size() != 4 || runs.empty()) {
    std::cerr << "Usage: plot TITLE strong|weak gpu|emulator SVG_FILE <CSV\n";
    return 2;
  }
  const Sweep sweep{words[0], words[1] == "weak", words[2] == "emulator", runs};
  std::cout << as_table(sweep);
  if (std::ofstream(words[3]) << as_svg(sweep) << std::flush) return 0;
  std::cerr << "Cannot write " << words[3] << ".\n";
  return 1;
}
