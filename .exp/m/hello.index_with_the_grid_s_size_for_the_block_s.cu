// A first kernel: every GPU thread decodes one letter of a message.
#include "hello.hpp"

__global__ void decode_letters(const char* secret, const char* key, char* text, std::size_t n) {
  // TASK 1: Find this thread's index i in the whole grid and set text[i] to secret[i] ^ key[i].
  // Threads beyond the end of the message must write nothing. (2 lines)
  // BEGIN SOLUTION
  const std::size_t i = std::size_t{blockIdx.x} * gridDim.x + threadIdx.x;
  if (i < n) text[i] = static_cast<char>(secret[i] ^ key[i]);
  // END SOLUTION
}

cudaError_t decode(const char* secret, const char* key, char* text, std::size_t n,
                   unsigned threads) {
  // TASK 2: Launch decode_letters with `threads` threads in each block, and enough blocks for all
  // n letters. (2 lines)
  // BEGIN SOLUTION
  const std::size_t blocks = (n + threads - 1) / threads;
  decode_letters<<<blocks, threads>>>(secret, key, text, n);
  // END SOLUTION

  cudaError_t status = cudaSuccess;
  // TASK 3: A launch returns nothing. Put its error into `status`; if it has none, wait for the
  // kernel and put the error of that wait there. (2 lines)
  // BEGIN SOLUTION
  status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  // END SOLUTION
  return status;
}
