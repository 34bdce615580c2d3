// Whole files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace fs = std::filesystem;

std::string read_file(const fs::path& path);

// Whenever the program is killed, the file is either as it was or whole.
void write_file(const fs::path& path, const std::string& text);

// 16 hexadecimal digits that stay the same from release to release.
std::string digest(std::string_view text);

// 32 hexadecimal digits that nobody can guess.
std::string random_word();

std::string lower_case(std::string text);
