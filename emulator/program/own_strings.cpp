// The emulator's libraries get their own copy of std::string. The one in the C++ library will not
// do: a program that is built as C++20, or with assertions, replaces it by one that reports every
// access.
#include <string>

template class std::basic_string<char>;
