// What the driver calls in dot.cu.
#pragma once

#include "lab.hpp"

// All ranks of `comm` call it, and each gets the dot product of the two whole vectors. `x` and `y`
// are this rank's slices on the device. `n` differs between ranks, and may be 0. `sum` is device
// memory for one value, to use as you like.
double dot(const double* x, const double* y, std::size_t n, double* sum, MPI_Comm comm);
