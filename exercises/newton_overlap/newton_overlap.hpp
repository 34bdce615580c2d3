// What the driver calls in newton_overlap.cu.
#pragma once

#include "lab.hpp"

// Gives each of this rank's n `guesses` that many Newton `iterations` and puts the results into
// `roots`. Both arrays are pageable; n differs between ranks and may be 0. The function may hold
// `budget` bytes of device memory at a time, which is at least 1 KiB.
//
// All ranks of `comm` call it, and it returns to each the residual over all their roots: the
// square root of the sum of (exp(cos root) - 2)^2.
double solve(const double* guesses, double* roots, std::size_t n, int iterations,
             std::size_t budget, MPI_Comm comm);
