// What clang-tidy must know to read the host side of a .cu file. Nothing is compiled with it.
#pragma once
#pragma clang system_header

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

#include <stdlib.h>  // before <new>, which clang wraps

#include <cuda_runtime.h>

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;

// What clang turns <<< >>> into, depending on whether it finds a toolkit.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

template <class T>
__device__ T __shfl_down_sync(unsigned mask, T value, unsigned offset);
template <class T>
__device__ T atomicAdd(T* address, T value);
