// What the driver calls in hello.cu.
#pragma once

#include "lab.hpp"

// Sets text[i] = secret[i] ^ key[i] for the n >= 1 bytes of three device arrays, with `threads`
// threads in each block. Returns the first error that CUDA reports, or cudaSuccess.
cudaError_t decode(const char* secret, const char* key, char* text, std::size_t n,
                   unsigned threads);
