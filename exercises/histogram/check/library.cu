#include "library.hpp"

#ifdef WITHOUT_CUB
#include "status/failure.hpp"

std::size_t histogram_by_cub(const std::uint8_t* /*bytes*/, std::size_t /*n*/, unsigned* /*counts*/,
                             void* /*scratch*/, std::size_t /*scratch_bytes*/) {
  lab::fail({lab::Fault::machine, "Timing CUB needs a GPU."});
}
#else
#include <cub/device/device_histogram.cuh>

#include "status/check.hpp"

std::size_t histogram_by_cub(const std::uint8_t* bytes, std::size_t n, unsigned* counts,
                             void* scratch, std::size_t scratch_bytes) {
  CUDA_CHECK(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, bytes, counts, 257, 0, 256,
                                                 static_cast<int>(n)));
  return scratch_bytes;
}
#endif
