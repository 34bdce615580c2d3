// The error rates of docs/copies.md. A failure names every sample that was judged wrongly.
#include <algorithm>
#include <filesystem>
#include <set>

#include "samples.hpp"
#include "support/catch.hpp"

namespace {

struct Rates {
  int copies = 0;
  int independent = 0;
  std::set<std::string> missed = {};
  std::set<std::string> accused = {};
};

bool joins(const copies::Pair& pair, const Sample& copy) {
  const std::set<std::string> names{pair.answer.work->student,
                                    pair.is_solution ? "solution" : pair.other.work->student};
  return names == std::set<std::string>{copy.name, copy.source};
}

// The independent answers of an exercise are a class. Each copy joins that class alone, and is
// found if it is paired with its source.
void measure(const std::string& part, const std::string& name, Rates& rates) {
  const copies::Exercise exercise = exercise_named(name);
  const std::vector<Sample> samples = read_samples(part, name);
  std::vector<copies::Work> honest;
  for (const Sample& sample : samples) {
    if (sample.source.empty()) honest.push_back({sample.name, sample.text});
  }
  rates.independent += honest.size();
  for (const copies::Pair& pair : copies::find(exercise, honest).pairs) {
    rates.accused.insert(name + ' ' + pair.answer.work->student);
    if (!pair.is_solution) rates.accused.insert(name + ' ' + pair.other.work->student);
  }
  for (const Sample& copy : samples) {
    if (copy.source.empty()) continue;
    ++rates.copies;
    std::vector<copies::Work> all = honest;
    all.push_back({copy.name, copy.text});
    const std::vector<copies::Pair> pairs = copies::find(exercise, all).pairs;
    if (std::none_of(pairs.begin(), pairs.end(),
                     [&](const auto& pair) { return joins(pair, copy); }))
      rates.missed.insert(name + ' ' + copy.name + ", from " + copy.source);
  }
}

void require_rates(const std::string& part, std::size_t most_missed, std::size_t most_accused) {
  Rates rates;
  for (const auto& file : std::filesystem::directory_iterator("tests/copies/" + part))
    measure(part, file.path().stem(), rates);
  CAPTURE(part, rates.missed, rates.accused);
  CHECK(rates.copies == 30);
  CHECK(rates.independent == 30);
  CHECK(rates.missed.size() <= most_missed);
  CHECK(rates.accused.size() <= most_accused);
}

}  // namespace

TEST_CASE("copies are found at the documented rates, in the tuning samples", "[copies]") {
  require_rates("tuning", 8, 1);
}

TEST_CASE("copies are found at the documented rates, in the held-out samples", "[copies]") {
  require_rates("held_out", 9, 1);
}
