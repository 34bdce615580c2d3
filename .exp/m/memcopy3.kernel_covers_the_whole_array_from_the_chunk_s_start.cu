// Newton's method for exp(cos x) = 2, with upload, kernel and download overlapped.
#include "memcopy3.hpp"

#include "newton/equation.hpp"

constexpr unsigned threads = 256;

// `in` and `out` may be the same array.
__global__ void newton(const double* in, double* out, std::size_t n, int iterations) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) out[i] = lab::newton_solve(in[i], iterations);
}

void solve_pipelined(const double* guesses, double* roots, double* x, std::size_t n, int chunks,
                     int iterations) {
  const lab::Stream upload;
  const lab::Stream compute;
  const lab::Stream download;
  const lab::Event arrived;
  const lab::Event solved;

  for (int chunk = 0; chunk < chunks; ++chunk) {
    const auto [first, count] = lab::split(n, chunks, chunk);
    if (count == 0) break;  // more chunks than values; a launch of no blocks is an error
    const std::size_t bytes = count * sizeof(double);
    const std::size_t blocks = lab::groups_for(count, threads);

    // TASK 1: On `upload`, start copying this chunk of `guesses` to the same place in `x`. (1 line)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaMemcpyAsync(x + first, guesses + first, bytes, cudaMemcpyHostToDevice, upload));
    // END SOLUTION

    // TASK 2: Let `compute` start on this chunk only once it has arrived. The host must not
    // wait. (2 lines)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaEventRecord(arrived, upload));
    CUDA_CHECK(cudaStreamWaitEvent(compute, arrived));
    // END SOLUTION

    // TASK 3: On `compute`, solve this chunk of `x` in place, and check the launch. (2 lines)
    // BEGIN SOLUTION
    newton<<<blocks, threads, 0, compute>>>(x + first, x + first, n - first, iterations);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION

    // TASK 4: On `download`, copy this chunk to its place in `roots` once it is solved. (3 lines)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaEventRecord(solved, compute));
    CUDA_CHECK(cudaStreamWaitEvent(download, solved));
    CUDA_CHECK(cudaMemcpyAsync(roots + first, x + first, bytes, cudaMemcpyDeviceToHost, download));
    // END SOLUTION
  }

  // TASK 5: Wait until all of `roots` is on the host. (1 line)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaStreamSynchronize(download));
  // END SOLUTION
}

void solve_mapped(const double* guesses, double* roots, std::size_t n, int iterations) {
  // TASK 6: A kernel can read and write pinned host memory directly. Solve all of `guesses` into
  // `roots` with one launch, check it, and wait for it. (3 lines)
  // BEGIN SOLUTION
  newton<<<lab::groups_for(n, threads), threads>>>(guesses, roots, n, iterations);
  CUDA_CHECK(cudaGetLastError());
  CUDA_CHECK(cudaDeviceSynchronize());
  // END SOLUTION
}
