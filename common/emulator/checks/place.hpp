// Places in the program. Noting one is cheap; its file and line are looked up only for a message.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "checks/image.hpp"

namespace emu {

struct Line {
  std::string file;  // without its folders; empty if unknown
  int number = 0;
  bool is_plumbing = true;
};

// Plain bytes that mean the same on every rank.
struct Place {
  std::array<std::uint32_t, 8> calls{};  // the innermost first; 0 after the last

  static Place here();
  static Place returning_to(const void* address);

  // The innermost line outside the helper library and the system's headers.
  Line line() const;

  // "add.cu:12".
  std::string text() const;
};

// A load or store instruction, in 16 bits.
using Site = std::uint16_t;

Site new_site(const void* return_address);
Place place_of(Site site);

extern Site* sites_by_offset;

inline Site site_of(const void* return_address) {
  const Address address = address_of(return_address);
  const Site known = sites_by_offset != nullptr && image.code.holds(address)
                         ? sites_by_offset[address - image.code.start]
                         : 0;
  return known != 0 ? known : new_site(return_address);
}

}  // namespace emu
