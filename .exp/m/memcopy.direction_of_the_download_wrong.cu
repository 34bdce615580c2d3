// To the device and back, and what makes that fast. Every n counts doubles.
#include "memcopy.hpp"

double* to_device(const double* source, std::size_t n) {
  double* device = nullptr;
  // TASK 1: Allocate `device` on the GPU and copy the n values of `source` into it. (2 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMalloc(&device, n * sizeof(double)));
  CUDA_CHECK(cudaMemcpy(device, source, n * sizeof(double), cudaMemcpyHostToDevice));
  // END SOLUTION
  return device;
}

void from_device(double* destination, double* device, std::size_t n) {
  // TASK 2: Copy the n values of `device` to `destination`, then free `device`. (2 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMemcpy(destination, device, n * sizeof(double), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(device));
  // END SOLUTION
}

double* allocate_pinned(std::size_t n) {
  double* pinned = nullptr;
  // TASK 3: Allocate `pinned` as page-locked host memory for n values. (1 line)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMallocHost(&pinned, n * sizeof(double)));
  // END SOLUTION
  return pinned;
}

void copy_both_ways(const double* source, double* arriving, const double* leaving,
                    double* destination, std::size_t n) {
  const std::size_t bytes = n * sizeof(double);
  const lab::Stream upload;  // owns a cudaStream_t, and converts to one
  const lab::Stream download;

  // TASK 4: Start `source` to `arriving` on `upload`, and `leaving` to `destination` on `download`.
  // Then wait for both. (4 lines)
  // BEGIN SOLUTION
  CUDA_CHECK(cudaMemcpyAsync(arriving, source, bytes, cudaMemcpyHostToDevice, upload));
  CUDA_CHECK(cudaMemcpyAsync(destination, leaving, bytes, cudaMemcpyHostToDevice, download));
  CUDA_CHECK(cudaStreamSynchronize(upload));
  CUDA_CHECK(cudaStreamSynchronize(download));
  // END SOLUTION
}
