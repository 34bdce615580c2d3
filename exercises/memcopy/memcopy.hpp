// What the driver calls in memcopy.cu. Every n counts doubles, and is at least 1.
#pragma once

#include "lab.hpp"

// Returns new device memory that holds a copy of the host array `source`.
double* to_device(const double* source, std::size_t n);

// Copies `device`, which came from to_device, to the host array `destination`, and frees it.
void from_device(double* destination, double* device, std::size_t n);

// Returns new pinned host memory. The driver releases it with cudaFreeHost.
double* allocate_pinned(std::size_t n);

// Copies `source` to `arriving` and, at the same time, `leaving` to `destination`. The first and
// the last are pinned host arrays, the other two are on the device. Both are done on return.
void copy_both_ways(const double* source, double* arriving, const double* leaving,
                    double* destination, std::size_t n);
