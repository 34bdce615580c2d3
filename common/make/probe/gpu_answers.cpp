// Exits with 0 if the driver offers this process a GPU.
#include <dlfcn.h>

int main() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return 1;
  const auto start = reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"));
  const auto count = reinterpret_cast<int (*)(int*)>(dlsym(driver, "cuDeviceGetCount"));
  int gpus = 0;
  const bool answers = start != nullptr && count != nullptr && start(0) == 0 && count(&gpus) == 0;
  return answers && gpus > 0 ? 0 : 1;
}
