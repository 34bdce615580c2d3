#include "text/printable.hpp"

#include <cwchar>
#include <cwctype>

namespace lab {

std::string printable(std::string text, const std::string& kept) {
  for (std::size_t at = 0; at < text.size();) {
    std::mbstate_t state{};
    wchar_t letter = 0;
    const std::size_t bytes = std::mbrtowc(&letter, &text[at], text.size() - at, &state);
    if (bytes <= 4 && (std::iswprint(letter) != 0 || kept.find(text[at]) != std::string::npos)) {
      at += bytes;
    } else {
      text[at++] = '?';
    }
  }
  return text;
}

}  // namespace lab
