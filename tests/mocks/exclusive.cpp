// Preloaded, it puts the emulator's GPUs into exclusive-process mode. A process holds a GPU by a
// lock on the file $GPU_LOCKS/NUMBER.
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <string>

cudaError_t cudaSetDevice(int device) {
  const std::string path = std::getenv("GPU_LOCKS") + ('/' + std::to_string(device));
  if (flock(open(path.c_str(), O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) != 0)
    return cudaErrorDevicesUnavailable;
  return reinterpret_cast<decltype(&cudaSetDevice)>(dlsym(RTLD_NEXT, "cudaSetDevice"))(device);
}
