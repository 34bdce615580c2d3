// What the driver calls in memcopy3.cu. Both functions give each of the n >= 1 `guesses` that many
// Newton `iterations`, and return when the results are in `roots`. Both arrays are pinned.
#pragma once

#include "lab.hpp"

// `x` is device memory for n values. There may be more `chunks` than values.
void solve_pipelined(const double* guesses, double* roots, double* x, std::size_t n, int chunks,
                     int iterations);

// With no device memory and no copies.
void solve_mapped(const double* guesses, double* roots, std::size_t n, int iterations);
