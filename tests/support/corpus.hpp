// The mistake corpus: wrong answers, kept as small edits of the solutions in corpus/EXERCISE.txt.
//
//   == name of the mistake
//   gpu: words that the verdict must contain
//   - text that stands once in the solution
//   + what replaces it; without this line, nothing does
#pragma once

#include <string>
#include <vector>

struct Mistake {
  std::string exercise;
  std::string name;
  std::string on_gpu;
  std::string source;  // the solution after the edits
};

std::vector<Mistake> read_mistakes(const std::string& exercise);
