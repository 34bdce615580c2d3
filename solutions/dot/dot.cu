// A dot product, added up by threads, warps, blocks, the GPU, and then all ranks.
#include "dot.hpp"

constexpr unsigned threads = 256;
constexpr unsigned warps = threads / 32;
constexpr unsigned products_per_thread = 16;

// All 32 lanes of a warp call it. Lane 0 gets the sum of their values.
__device__ double warp_sum(double value) {
  // TASK 1: Add the value of the lane 16 further on, then 8, 4, 2 and 1 further on. (2 lines)
  // BEGIN SOLUTION
  for (unsigned distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(0xffffffff, value, distance);
  // END SOLUTION
  return value;
}

// All threads of a block call it. Thread 0 gets the sum of their values.
__device__ double block_sum(double value) {
  const unsigned lane = threadIdx.x % 32;
  const unsigned warp = threadIdx.x / 32;
  value = warp_sum(value);

  // TASK 2: Hand each warp's sum to warp 0 through shared memory, and let that warp add them up
  // into `value`. It has more lanes than there are warps. (4 lines)
  // BEGIN SOLUTION
  __shared__ double of_warp[warps];
  if (lane == 0) of_warp[warp] = value;
  __syncthreads();
  if (warp == 0) value = warp_sum(lane < warps ? of_warp[lane] : 0);
  // END SOLUTION
  return value;
}

__global__ void add_products(const double* __restrict__ x, const double* __restrict__ y,
                             std::size_t n, double* sum) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t all_threads = std::size_t{gridDim.x} * blockDim.x;
  double mine = 0;

  // TASK 3: Add this thread's share of the n products to `mine`. At each turn, neighbouring threads
  // must read neighbouring elements. (1 line)
  // BEGIN SOLUTION
  for (std::size_t i = first; i < n; i += all_threads) mine += x[i] * y[i];
  // END SOLUTION

  // TASK 4: Add the block's sum to `*sum`, once. Other blocks do so at the same time. (2 lines)
  // BEGIN SOLUTION
  const double of_block = block_sum(mine);
  if (threadIdx.x == 0) atomicAdd(sum, of_block);
  // END SOLUTION
}

double dot(const double* x, const double* y, std::size_t n, double* sum, MPI_Comm comm) {
  const std::size_t blocks = n / (threads * products_per_thread) + 1;  // also for n = 0
  double result = 0;

  // TASK 5: Get this rank's part into `result`. `*sum` starts with rubbish in it. (4 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMemsetAsync(sum, 0, sizeof(double)));
  add_products<<<blocks, threads>>>(x, y, n, sum);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaMemcpy(&result, sum, sizeof(double), cudaMemcpyDeviceToHost));
  // END SOLUTION

  // TASK 6: Turn `result` into the sum over all ranks of `comm`, on each of them. (1 line)
  // BEGIN SOLUTION
  MPI_CHECK(MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_DOUBLE, MPI_SUM, comm));
  // END SOLUTION
  return result;
}
