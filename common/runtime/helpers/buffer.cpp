#include "resources/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <limits>

#include "threads/parallel.hpp"

namespace lab {
namespace {

cudaError_t allocate_and_register(void** data, std::size_t bytes) {
  constexpr std::size_t page = 4 << 10;
  constexpr std::size_t huge_page = 2 << 20;
  if (posix_memalign(data, bytes < huge_page ? page : huge_page, bytes) != 0)
    return cudaErrorMemoryAllocation;
  if (bytes >= huge_page) {
    madvise(*data, bytes, MADV_HUGEPAGE);  // only a wish, so it may fail
    parallel_for(bytes, huge_page, [first = static_cast<char*>(*data)](Range piece) {
      for (std::size_t at = 0; at < piece.count; at += page) first[piece.first + at] = 0;
    });
  }
  return cudaHostRegister(*data, bytes, cudaHostRegisterDefault);
}

}  // namespace

void* allocate(Memory memory, std::size_t count, std::size_t element_bytes, Location where) {
  if (count == 0) return nullptr;
  const Call call{memory == Memory::device   ? "cudaMalloc"
                  : memory == Memory::pinned ? "cudaMallocHost"
                                             : "cudaHostRegister",
                  where};
  if (count > std::numeric_limits<std::size_t>::max() / element_bytes) {
    check_cuda(cudaErrorMemoryAllocation, call);
  }
  void* data = nullptr;
  const std::size_t bytes = count * element_bytes;
  check_cuda(memory == Memory::device   ? cudaMalloc(&data, bytes)
             : memory == Memory::pinned ? cudaMallocHost(&data, bytes)
                                        : allocate_and_register(&data, bytes),
             call);
  return data;
}

void deallocate(Memory memory, void* data) {
  if (memory == Memory::device) {
    CUDA_CHECK(cudaFree(data));
  } else if (memory == Memory::pinned) {
    CUDA_CHECK(cudaFreeHost(data));
  } else {
    CUDA_CHECK(cudaHostUnregister(data));
    std::free(data);
  }
}

}  // namespace lab
