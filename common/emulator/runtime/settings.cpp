#include "runtime/settings.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "checking/arguments.hpp"
#include "checks/kernel_memory.hpp"

namespace emu {
namespace {

int setting(const std::string& name, int fallback, int least, int most) {
  const char* text = std::getenv(("LAB_" + name).c_str());
  try {
    return text == nullptr || *text == '\0'
               ? fallback
               : static_cast<int>(lab::whole_number(name, text, least, most));
  } catch (const lab::BadArgument& error) {
    std::fprintf(stderr, "emulator: %s\n", error.what());
    _exit(2);
  }
}

const int gpus = setting("GPUS", 1, 1, most_devices);
const int cuda_aware = setting("CUDA_AWARE", 1, 0, 1);
const int time_limit = setting("TIME_LIMIT", 0, 1, 86400);

}  // namespace

int device_count() { return gpus; }
bool mpi_takes_device_memory() { return cuda_aware == 1; }
int time_limit_seconds() { return time_limit; }

}  // namespace emu
