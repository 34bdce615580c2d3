// Owned arrays in device memory and in pinned host memory. Their values start undefined.
#pragma once

#include <cstddef>

#include "resources/owned.hpp"
#include "status/check.hpp"

namespace lab {

enum class Memory { device, pinned, registered };

// cudaMalloc, cudaMallocHost or cudaHostRegister, reported at `where`. Null for no elements.
void* allocate(Memory memory, std::size_t count, std::size_t element_bytes, Location where);
void deallocate(Memory memory, void* data);

template <class T, Memory memory>
class Buffer : public Owned<T*, Buffer<T, memory>> {
 public:
  explicit Buffer(std::size_t count, Location where = Location::here()) : count_(count) {
    this->handle_ = static_cast<T*>(allocate(memory, count, sizeof(T), where));
  }

  T* data() const { return this->handle_; }
  std::size_t size() const { return data() != nullptr ? count_ : 0; }
  std::size_t bytes() const { return size() * sizeof(T); }

  static void release(T* data) { deallocate(memory, data); }

 private:
  std::size_t count_;
};

template <class T>
using DeviceBuffer = Buffer<T, Memory::device>;

template <class T>
using PinnedBuffer = Buffer<T, Memory::pinned>;

// Pinned too, but sooner if it is large: all host threads fetch its pages, huge ones where Linux
// has them, and then cudaHostRegister pins them.
template <class T>
using RegisteredBuffer = Buffer<T, Memory::registered>;

}  // namespace lab
