#include "checks/place.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <limits>
#include <map>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"
#include "text/format.hpp"

namespace emu {
namespace {

std::vector<Place> places_by_site(1);

// The build writes the project's own paths relative to its root.
bool is_plumbing(std::string_view function, std::string_view path) {
  const auto starts = [](std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
  };
  return starts(function, "__wrap_") || starts(path, "./common/") ||
         starts(path, "/usr/include/") || path.find("/include/c++/") != std::string_view::npos ||
         path.find("/sysroot/") != std::string_view::npos;
}

Line look_up(const Place& place) {
  std::string command = lab::format("addr2line -f -i -e /proc/%d/exe 0", getpid());
  for (const std::uint32_t call : place.calls) command += lab::format(" %x", call);
  FILE* answer = popen(command.c_str(), "re");
  if (answer == nullptr) return {};
  Line innermost;
  Line chosen;
  char* function = nullptr;
  char* where = nullptr;
  std::size_t sizes[2] = {};
  while (chosen.file.empty() && getline(&function, sizes, answer) > 0 &&
         getline(&where, sizes + 1, answer) > 0) {
    const std::string_view text = where;
    const std::string_view path = text.substr(0, text.rfind(':'));
    const Line line{std::string(path.substr(path.rfind('/') + 1)),
                    std::atoi(where + path.size() + 1)};
    if (line.number == 0) continue;
    if (innermost.file.empty()) innermost = line;
    if (!is_plumbing(function, path)) chosen = {line.file, line.number, false};
  }
  std::free(function);
  std::free(where);
  pclose(answer);
  return chosen.file.empty() ? innermost : chosen;
}

// Inside the call instruction, which may end a line.
std::uint32_t call_before(const void* return_address) {
  return address_of(return_address) - image.bias - 1;
}

}  // namespace

Place Place::here() {
  std::array<void*, 24> stack{};
  const int depth = backtrace(stack.data(), stack.size());
  Place place;
  std::size_t kept = 0;
  for (int frame = 0; frame < depth && kept < place.calls.size(); ++frame) {
    if (image.code.holds(address_of(stack[frame]))) place.calls[kept++] = call_before(stack[frame]);
  }
  return place;
}

Place Place::returning_to(const void* address) { return {{call_before(address)}}; }

Line Place::line() const {
  static auto& known = *new std::map<decltype(calls), Line>;
  const auto [entry, is_new] = known.try_emplace(calls);
  if (is_new) entry->second = look_up(*this);
  return entry->second;
}

std::string Place::text() const {
  const Line found = line();
  return found.file.empty() ? "an unknown line" : found.file + ':' + std::to_string(found.number);
}

Site* sites_by_offset = nullptr;

Site new_site(const void* return_address) {
  if (!image.code.holds(address_of(return_address))) return 0;
  if (places_by_site.size() > std::numeric_limits<Site>::max())
    unsupported("kernels with over 65535 loads and stores in all");
  if (sites_by_offset == nullptr)
    sites_by_offset = static_cast<Site*>(std::calloc(image.code.bytes, sizeof(Site)));
  places_by_site.push_back(Place::returning_to(return_address));
  return sites_by_offset[address_of(return_address) - image.code.start] = places_by_site.size() - 1;
}

Place place_of(Site site) { return places_by_site[site]; }

}  // namespace emu
