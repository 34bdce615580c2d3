// A matrix transposed on the GPU: element by element, then through tiles in shared memory.
#include "transpose.hpp"

// A thread for each element of `in`.
__global__ void by_elements(const float* in, float* out, std::size_t rows, std::size_t cols) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;

  // TASK 1: If there is an element in[i], put it in its place in `out`. (1 line)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void transpose_plain(const float* in, float* out, std::size_t rows, std::size_t cols) {
  by_elements<<<lab::groups_for(rows * cols, 256), 256>>>(in, out, rows, cols);
  CUDA_CHECK(cudaGetLastError());
}

// A block of `warps` warps moves a square of this side. threadIdx.x is the lane, and .y the warp.
constexpr unsigned side = 64;
constexpr unsigned warps = 16;

__global__ void by_tiles(const float* __restrict__ in, float* __restrict__ out, std::size_t rows,
                         std::size_t cols, unsigned tiles_down) {
  // The tile's corner in `in`. Blocks go down the columns, and so along the rows of `out`.
  const std::size_t top = std::size_t{blockIdx.x % tiles_down} * side;
  const std::size_t left = std::size_t{blockIdx.x / tiles_down} * side;
  in += top * cols + left;

  // How much of the square lies inside the matrix.
  const unsigned height = rows - top < side ? rows - top : side;
  const unsigned width = cols - left < side ? cols - left : side;

  // TASK 2: Move `out` to the corner of the transposed square. Declare `tile`, an array in shared
  // memory that holds the square. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE

  for (unsigned down = 0; down < side; down += warps) {
    for (unsigned across = 0; across < side; across += 32) {
      const unsigned y = down + threadIdx.y;
      const unsigned x = across + threadIdx.x;

      // TASK 3: Copy the square's row y, column x from `in` to `tile`. Read nothing outside the
      // matrix. (1 line)
      // BEGIN YOUR CODE

      // END YOUR CODE
    }
  }

  // TASK 4: Threads will now read what others have written. Make that safe. (1 line)
  // BEGIN YOUR CODE

  // END YOUR CODE

  for (unsigned down = 0; down < side; down += warps) {
    for (unsigned across = 0; across < side; across += 32) {
      const unsigned y = down + threadIdx.y;
      const unsigned x = across + threadIdx.x;

      // TASK 5: Write row y, column x of the transposed square to `out`, so that a warp writes 32
      // neighbouring elements. (1 line)
      // BEGIN YOUR CODE

      // END YOUR CODE
    }
  }
}

void transpose(const float* in, float* out, std::size_t rows, std::size_t cols) {
  // The grid has one dimension, since a second one could hold only 65535 blocks.
  const std::size_t tiles_down = lab::groups_for(rows, side);
  const std::size_t tiles = tiles_down * lab::groups_for(cols, side);
  by_tiles<<<tiles, dim3(32, warps)>>>(in, out, rows, cols, tiles_down);
  CUDA_CHECK(cudaGetLastError());
}
