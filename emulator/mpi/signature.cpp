#include "mpi/signature.hpp"

#include <algorithm>
#include <array>

#include "base/text/format.hpp"
#include "mpi/communicators.hpp"

namespace emu::mpi {
namespace {

// Walks through a signature. A stretch may be followed by another of the same type.
class Cursor {
 public:
  explicit Cursor(const Signature& signature) : signature_(signature) {}

  bool is_at_end() const { return signature_.pattern.empty() || round_ >= signature_.repeats; }
  std::size_t rounds() const { return round_; }

  Stretch ahead() const {
    const Stretch& stretch = signature_.pattern[index_];
    return {stretch.type, stretch.count * (is_even() ? signature_.repeats : 1) - used_};
  }

  void advance(std::size_t count) {
    const bool ends_stretch = count == ahead().count;
    used_ = ends_stretch ? 0 : used_ + count;
    if (!ends_stretch || ++index_ < signature_.pattern.size()) return;
    index_ = 0;
    round_ = is_even() ? signature_.repeats : round_ + 1;
  }

 private:
  bool is_even() const { return signature_.pattern.size() == 1; }

  const Signature& signature_;
  std::size_t round_ = 0;
  std::size_t index_ = 0;
  std::size_t used_ = 0;
};

void extend_signature(std::vector<Stretch>& stretches, Stretch next) {
  if (!stretches.empty() && stretches.back().type == next.type) {
    stretches.back().count += next.count;
  } else {
    stretches.push_back(next);
  }
}

// The same for equal signatures, however their datatypes were built.
std::vector<Stretch> first_stretches(const Signature& signature, std::size_t most) {
  std::vector<Stretch> stretches;
  for (Cursor at(signature); !at.is_at_end(); at.advance(at.ahead().count)) {
    if (stretches.size() == most && stretches.back().type != at.ahead().type) break;
    extend_signature(stretches, at.ahead());
  }
  return stretches;
}

bool has_packed(const Signature& signature) {
  return std::any_of(signature.pattern.begin(), signature.pattern.end(),
                     [](Stretch one) { return one.type == PMPI_Type_c2f(MPI_PACKED); });
}

std::string text_of(Stretch stretch) {
  return std::to_string(stretch.count) + ' ' + type_name(stretch.type);
}

}  // namespace

void Signature::append(const Signature& other, std::size_t times) {
  const Signature all{other.pattern, other.repeats * times};
  for (Cursor at(all); !at.is_at_end(); at.advance(at.ahead().count))
    extend_signature(pattern, at.ahead());
}

std::string Signature::text() const {
  constexpr std::size_t shown = 3;
  const std::vector<Stretch> stretches = first_stretches(*this, shown + 1);
  std::string text;
  for (std::size_t i = 0; i < std::min(stretches.size(), shown); ++i)
    text += (i > 0 ? ", " : "") + text_of(stretches[i]);
  return stretches.empty() ? "nothing" : stretches.size() > shown ? text + " and more" : text;
}

std::optional<Difference> first_difference(const Signature& one, const Signature& other) {
  if (has_packed(one) || has_packed(other)) return std::nullopt;
  Cursor a(one);
  Cursor b(other);
  // Two patterns that agree for two rounds of each agree for ever.
  for (std::size_t index = 0;
       !a.is_at_end() && !b.is_at_end() && std::min(a.rounds(), b.rounds()) < 2;) {
    if (a.ahead().type != b.ahead().type) return Difference{index, a.ahead().type, b.ahead().type};
    const std::size_t count = std::min(a.ahead().count, b.ahead().count);
    a.advance(count);
    b.advance(count);
    index += count;
  }
  return std::nullopt;
}

void Digest::add(const Signature& signature, std::size_t its_bytes) {
  if (its_bytes == 0) return;
  const std::vector<Stretch> stretches = first_stretches(signature, 256);
  std::uint64_t own = 0;
  for (const Stretch& one : stretches) own = mixed(mixed(own, one.type), one.count);
  if (bytes == 0) first = stretches.front();
  hash += own;
  bytes += its_bytes;
  is_packed |= has_packed(signature);
}

std::string Digest::text() const {
  if (bytes == 0) return "nothing";
  int size = 0;
  PMPI_Type_size(PMPI_Type_f2c(first.type), &size);
  return text_of(first) + (first.count * size < bytes ? " and more (" : " (") +
         lab::counted(bytes, "byte") + ')';
}

std::string type_name(MPI_Fint type) {
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  PMPI_Type_get_name(PMPI_Type_f2c(type), name.data(), &length);
  return name.data();
}

}  // namespace emu::mpi
