// Poisoning outputs and comparing them with what was expected.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace lab {

// Fills host memory with a NaN that no arithmetic makes.
void poison(double* values, std::size_t n);
bool is_poison(double value);

struct Expected {
  double value;
  double tolerance = 0;
};

// The wrong elements of an array.
struct Mismatch {
  std::size_t n;
  std::size_t count;
  std::size_t unwritten;  // of those, how many are still poisoned
  std::size_t first;
  double got;  // at `first`
  double expected;

  // "6 of 1009 values of `roots` are wrong. The first is roots[1003]: expected 2.5, got 3."
  std::string describe(const std::string& name) const;

  // What the unwritten elements suggest; empty if there are none.
  std::string unwritten_cause() const;
};

// NaN never matches. `expected` is called on several threads.
std::optional<Mismatch> compare(const double* got, std::size_t n,
                                const std::function<Expected(std::size_t)>& expected);

}  // namespace lab
