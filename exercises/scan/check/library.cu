#include "library.hpp"

#ifdef WITHOUT_CUB
#include "status/failure.hpp"

std::size_t scan_by_cub(const unsigned* /*in*/, unsigned* /*out*/, std::size_t /*n*/,
                        void* /*scratch*/, std::size_t /*scratch_bytes*/) {
  lab::fail({lab::Fault::machine, "Timing CUB needs a GPU."});
}
#else
#include <cub/device/device_scan.cuh>

#include "status/check.hpp"

std::size_t scan_by_cub(const unsigned* in, unsigned* out, std::size_t n, void* scratch,
                        std::size_t scratch_bytes) {
  CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, in, out, static_cast<int>(n)));
  return scratch_bytes;
}
#endif
