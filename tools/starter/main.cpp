// starter SOLUTION.cu: prints the starter.
#include <fstream>
#include <iostream>
#include <sstream>

#include "starter.hpp"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "Usage: starter SOLUTION.cu\n";
    return 2;
  }
  try {
    std::ostringstream solution;
    if (!(solution << std::ifstream(argv[1]).rdbuf())) throw std::runtime_error("cannot be read");
    std::cout << make_starter(solution.str()) << std::flush;
    return std::cout ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << argv[1] << ": " << error.what() << '\n';
    return 1;
  }
}
