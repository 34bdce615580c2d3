#include "spelling.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cwchar>
#include <cwctype>
#include <regex>

#include "base/text/format.hpp"
#include "base/text/printable.hpp"

// The C library's own. In a conda environment, <iconv.h> is that of GNU libiconv, which is
// another library to link, and puts a quotation mark before the u of ü.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* converter, char** from, std::size_t* left, char** to, std::size_t* room);
}

namespace lms {
namespace {

// "e" for é, nothing for an accent that is stored apart (as macOS does), and "?" if there is none.
std::string in_ascii(wchar_t letter) {
  static void* const converter = iconv_open("ASCII//TRANSLIT", "WCHAR_T");
  std::array<char, 16> ascii{};
  char* from = reinterpret_cast<char*>(&letter);
  char* to = ascii.data();
  std::size_t left = sizeof letter;
  std::size_t room = ascii.size() - 1;
  iconv(converter, &from, &left, &to, &room);
  return left == 0 ? plain(ascii.data()) : "?";
}

bool is_in_word(unsigned char byte) { return byte > 127 || std::isalnum(byte) != 0; }

}  // namespace

std::string plain(const std::string& text) {
  std::string lower(lab::trimmed(text));
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string> words_of(const std::string& name) {
  std::vector<std::string> words(1);
  for (std::size_t at = 0; at < name.size();) {
    std::mbstate_t state{};
    wchar_t letter = L' ';
    std::size_t bytes = std::mbrtowc(&letter, &name[at], name.size() - at, &state);
    if (bytes == 0 || bytes > 4) bytes = 1;
    std::string spelt = in_ascii(static_cast<wchar_t>(std::towlower(letter)));
    if (spelt == "?") spelt = name.substr(at, bytes);
    if (std::iswspace(letter) != 0 || letter == L'\u00a0') spelt = " ";
    at += bytes;
    for (const char byte : spelt) {
      if (is_in_word(byte)) {
        words.back() += byte;
      } else if (byte != '\'' && !words.back().empty()) {  // Moodle's folders lack apostrophes
        words.emplace_back();
      }
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::optional<double> number_in(const std::string& cell) {
  static const std::regex number(R"((\d+|\d{1,3}(?:,\d{3})+(?=\.)|\d{1,3}(?:\.\d{3})+(?=,)))"
                                 R"((?:[.,](\d{1,2}|\d{4,5}))?)");
  const std::string text = plain(cell);
  std::smatch parts;
  if (text.size() > 20 || !std::regex_match(text, parts, number)) return std::nullopt;
  std::string whole = parts[1];
  whole.erase(std::remove_if(whole.begin(), whole.end(), [](char c) { return c < '0'; }),
              whole.end());
  return std::stod(whole + '.' + parts.str(2));
}

std::string shown(const std::string& text) {
  return '"' + lab::printable(text.substr(0, 200)) + '"';
}

}  // namespace lms
