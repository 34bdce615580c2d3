// The Newton solver on pageable data that does not fit on the device: a ring of reused buffers.
#include "newton_overlap.hpp"

#include <algorithm>
#include <vector>

#include "newton/equation.hpp"
#include "threads/parallel.hpp"

constexpr unsigned threads = 256;
constexpr std::size_t slots = 3;
constexpr std::size_t largest_chunk_bytes = 16 << 20;  // pinning memory is slow, so pin little

// Solves x in place and adds the squared residuals to *sum. Each warp adds up its own
// 32 values first, so that few threads compete for *sum.
__global__ void newton(double* x, std::size_t n, int iterations, double* sum) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  double square = 0;
  if (i < n) {
    x[i] = lab::newton_solve(x[i], iterations);
    const double residual = lab::newton_residual(x[i]);
    square = residual * residual;
  }
  for (int offset = 16; offset > 0; offset /= 2) square += __shfl_down_sync(~0U, square, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, square);
}

// One place in the ring: all that a chunk needs on its way to the GPU and back.
struct Slot {
  explicit Slot(std::size_t capacity) : pinned(capacity), x(capacity) {}

  lab::RegisteredBuffer<double> pinned;
  lab::DeviceBuffer<double> x;
  lab::Stream stream;
  lab::Range chunk{0, 0};  // the part of the array that is under way, at first none
};

// Starts a chunk on its way and returns without waiting for the GPU.
void send_off(Slot& slot, lab::Range chunk, const double* guesses, int iterations, double* sum) {
  slot.chunk = chunk;
  const std::size_t bytes = chunk.count * sizeof(double);
  const std::size_t blocks = lab::groups_for(chunk.count, threads);

  // TASK 1: Copy the chunk from `guesses` into the slot's pinned buffer. lab::parallel_copy is
  // memcpy on several cores. (1 line)
  // BEGIN SOLUTION
  lab::parallel_copy(slot.pinned, guesses + chunk.first, bytes);
  // END SOLUTION

  // TASK 2: On the slot's stream, upload it to slot.x, solve it, check the launch, and download
  // it to the pinned buffer again. (4 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMemcpyAsync(slot.x, slot.pinned, bytes, cudaMemcpyHostToDevice, slot.stream));
  newton<<<blocks, threads, 0, slot.stream>>>(slot.x, chunk.count, iterations, sum);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpyAsync(slot.pinned, slot.x, bytes, cudaMemcpyDeviceToHost, slot.stream));
  // END SOLUTION
}

// Takes a slot's chunk out, which frees the slot for the next.
void collect(Slot& slot, double* roots) {
  // TASK 3: Wait for this slot only, then copy slot.chunk from the pinned buffer to its place in
  // `roots`. Nothing reads it there soon, so lab::Stores::streaming is faster. (3 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaStreamSynchronize(slot.stream));
  const std::size_t bytes = slot.chunk.count * sizeof(double);
  lab::parallel_copy(roots + slot.chunk.first, slot.pinned, bytes, lab::Stores::streaming);
  // END SOLUTION
}

double solve(const double* guesses, double* roots, std::size_t n, int iterations,
             std::size_t budget, MPI_Comm comm) {
  const lab::DeviceBuffer<double> sum(1);
  CUDA_CHECK(cudaMemset(sum, 0, sum.bytes()));
  CUDA_CHECK(cudaDeviceSynchronize());  // the slots' streams do not wait for the default stream

  const std::size_t slot_bytes = std::min(largest_chunk_bytes, (budget - sum.bytes()) / slots);
  const std::size_t capacity = slot_bytes / sizeof(double);
  const std::size_t chunks = lab::groups_for(n, capacity);
  std::vector<Slot> ring;
  for (std::size_t s = 0; s < slots; ++s) ring.emplace_back(std::min(capacity, n));

  // TASK 4: Send each of the `chunks` parts of the array (lab::split) through the slots in turn.
  // Collect a slot before you use it again, and leave nothing in the ring. (6 lines)
  // BEGIN SOLUTION
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    Slot& slot = ring[chunk % slots];
    collect(slot, roots);
    send_off(slot, lab::split(n, chunks, chunk), guesses, iterations, sum);
  }
  for (std::size_t s = 0; s < slots; ++s) collect(ring[(chunks + s) % slots], roots);
  // END SOLUTION

  double squares = 0;
  CUDA_CHECK(cudaMemcpy(&squares, sum, sum.bytes(), cudaMemcpyDeviceToHost));
  // TASK 5: Replace `squares` by its sum over all ranks of `comm`, on every rank. (1 line)
  // BEGIN SOLUTION
  MPI_CHECK(MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, comm));
  // END SOLUTION
  return std::sqrt(squares);
}
