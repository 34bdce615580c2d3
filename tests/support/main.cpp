// Catch2 version 2 makes its main here. Version 3 brings one in a library.
#define CATCH_CONFIG_MAIN
#include "support/catch.hpp"
