// What clang-tidy must know to read a .cu file. Nothing is compiled with it.
#pragma once

#define __CUDACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): before <new>, which clang wraps

#include <cmath>
#include <cstdint>
#include <utility>

#pragma clang force_cuda_host_device begin
#include <cuda_runtime.h>
#pragma clang force_cuda_host_device end

// What clang turns <<< >>> into, depending on whether it finds a toolkit.
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

// Of the C library, clang lets a kernel call only the functions that it has built in.
extern "C" __device__ void* malloc(size_t);
extern "C" __device__ void sincosf(float, float*, float*);
extern "C" __device__ float expf(float);
extern "C" __device__ float exp10f(float);
extern "C" __device__ float logf(float);
extern "C" __device__ float sinf(float);
extern "C" __device__ float cosf(float);
extern "C" __device__ float erff(float);
extern "C" __device__ float rintf(float);
extern "C" __device__ float powf(float, float);
extern "C" __device__ float fmaf(float, float, float);
