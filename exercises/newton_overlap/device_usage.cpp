// The linker's --wrap (see settings.mk) sends calls of f to __wrap_f; __real_f is the true one.
// cudaMemGetInfo would not do: it counts in large pages, and counts other ranks too.
#include "device_usage.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace {

std::mutex mutex;
std::map<void*, std::size_t> held;
DeviceUsage usage{};

cudaError_t note_allocation(cudaError_t status, void* const* pointer, std::size_t bytes) {
  if (status != cudaSuccess) return status;
  const std::lock_guard lock(mutex);
  held[*pointer] = bytes;
  usage.left += bytes;
  usage.peak = std::max(usage.peak, usage.left);
  return status;
}

cudaError_t note_release(cudaError_t status, void* pointer) {
  const std::lock_guard lock(mutex);
  if (const auto entry = held.extract(pointer)) usage.left -= entry.mapped();
  return status;
}

}  // namespace

DeviceUsage watch_device_memory(const std::function<void()>& work) {
  held.clear();
  usage = {};
  work();
  return usage;
}

extern "C" {

decltype(cudaMalloc) __real_cudaMalloc;
cudaError_t __wrap_cudaMalloc(void** pointer, std::size_t bytes) {
  return note_allocation(__real_cudaMalloc(pointer, bytes), pointer, bytes);
}

decltype(cudaMallocAsync) __real_cudaMallocAsync;
cudaError_t __wrap_cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return note_allocation(__real_cudaMallocAsync(pointer, bytes, stream), pointer, bytes);
}

decltype(cudaMallocManaged) __real_cudaMallocManaged;
cudaError_t __wrap_cudaMallocManaged(void** pointer, std::size_t bytes, unsigned flags) {
  return note_allocation(__real_cudaMallocManaged(pointer, bytes, flags), pointer, bytes);
}

decltype(cudaFree) __real_cudaFree;
cudaError_t __wrap_cudaFree(void* pointer) {
  return note_release(__real_cudaFree(pointer), pointer);
}

decltype(cudaFreeAsync) __real_cudaFreeAsync;
cudaError_t __wrap_cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return note_release(__real_cudaFreeAsync(pointer, stream), pointer);
}

}  // extern "C"
