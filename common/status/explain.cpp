#include "status/explain.hpp"

#include <cstdlib>

#include "backend/backend.hpp"
#include "text/format.hpp"

namespace lab {
namespace {

std::string missing_gpu_advice() {
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (std::getenv("SLURM_JOB_ID") != nullptr) {
    return "This Slurm job has no GPU. Ask for one with --gres=gpu:1, in a partition that has "
           "GPUs.";
  }
  if (visible != nullptr) {
    return format("CUDA_VISIBLE_DEVICES is \"%s\", which names no GPU of this machine. Unset it.",
                  visible);
  }
  return "On a cluster's login node, submit a job with: sbatch job.sbatch";
}

std::string driver_advice() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "No NVIDIA driver is loaded. " + missing_gpu_advice();
  }
  return format(
      "The driver supports CUDA %d and the program was built with CUDA %d. "
      "Build with an older toolkit, or have the driver updated.",
      driver / 1000, CUDART_VERSION / 1000);
}

// Empty for an error that the machine is not to blame for.
std::string machine_advice(cudaError_t status) {
  switch (status) {
    case cudaErrorNoDevice:
      return missing_gpu_advice();
    case cudaErrorInsufficientDriver:
      return driver_advice();
    case cudaErrorStubLibrary:
      return "The toolkit's stub of libcuda was loaded. Take its stubs folder out of "
             "LD_LIBRARY_PATH.";
    case cudaErrorSystemDriverMismatch:
      return "The driver was updated while its old kernel module runs. The machine needs a reboot.";
    case cudaErrorDevicesUnavailable:
      return "The GPU is in exclusive or prohibited compute mode and is taken. Run one rank per "
             "GPU.";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "The program was not built for this GPU. Build with its compute capability, such as "
             "CUDA_ARCH=90; `nvidia-smi --query-gpu=compute_cap --format=csv` shows it.";
    default:
      return {};
  }
}

const char* likely_mistake(cudaError_t status) {
  switch (status) {
    case cudaErrorInvalidValue:
      return "A size runs past the end of its buffer (sizes are in bytes), a pointer is null or on "
             "the wrong side of the copy, or a launch has no blocks or over 1024 threads a block.";
    case cudaErrorInvalidConfiguration:
      return "A launch has no blocks, no threads, or over 1024 threads a block.";
    case cudaErrorIllegalAddress:
      return "An earlier kernel ran past the end of a buffer, or was given a host pointer or freed "
             "memory. Kernels run asynchronously, so a later call reports it.";
    case cudaErrorMemoryAllocation:
      return "The request is larger than the free memory, or earlier allocations were never freed.";
    case cudaErrorInvalidDevice:
      return "Devices are numbered from 0 on every node, up to what cudaGetDeviceCount gives.";
    case cudaErrorInvalidPitchValue:
      return "A pitch is less than the width of the copy. Both are in bytes.";
    case cudaErrorInvalidResourceHandle:
      return "A stream or event was destroyed, never created, or made for another device.";
    case cudaErrorNotReady:
      return "The work is not done yet. Wait for an event before you read its time.";
    default:
      return "";
  }
}

}  // namespace

Failure explain(cudaError_t status, const std::string& subject, Location where) {
  const std::string what = format("%s failed: %s (%s, %d).", subject.c_str(),
                                  cudaGetErrorString(status), cudaGetErrorName(status), status);
  const std::string advice = machine_advice(status);
  if (!advice.empty()) return {Fault::machine, what, advice, where};
  const std::string details = refusal_details();
  return {Fault::failed_call, what, details.empty() ? likely_mistake(status) : details, where};
}

}  // namespace lab
