#include "runtime/launch.hpp"

#include <cstring>

#include "base/text/format.hpp"
#include "checks/unwritten.hpp"
#include "counts/counts.hpp"
#include "instructions/decoder.hpp"
#include "runtime/capture.hpp"
#include "runtime/devices.hpp"
#include "runtime/errors.hpp"
#include "runtime/functions.hpp"
#include "runtime/queue.hpp"
#include "runtime/repeats.hpp"
#include "runtime/streams.hpp"
#include "threads/region.hpp"
#include "warps/launch.hpp"

namespace emu {
namespace {

using lab::format;

// A double cannot overflow, and is exact up to the limits.
double volume(dim3 size) { return static_cast<double>(size.x) * size.y * size.z; }

bool fits(dim3 size, const int* limits) {
  const auto within = [](unsigned length, unsigned limit) { return length <= limit; };
  return within(size.x, limits[0]) && within(size.y, limits[1]) && within(size.z, limits[2]);
}

std::string why_invalid(const Configuration& shape, const Registered& kernel) {
  const cudaDeviceProp& gpu = common_properties();
  const auto text = [](dim3 size) { return format("(%u, %u, %u)", size.x, size.y, size.z); };
  const unsigned most_threads =
      std::min<std::uint64_t>(code_of(kernel).most_threads, most_block_threads);
  if (volume(shape.grid) == 0) return "it has no blocks";
  if (volume(shape.block) == 0) return "its blocks have no threads";
  if (volume(shape.block) > most_threads)
    return format("it has %.0f threads a block, and the most is %u", volume(shape.block),
                  most_threads);
  if (!fits(shape.block, gpu.maxThreadsDim))
    return "its blocks are " + text(shape.block) + ", and the most is (1024, 1024, 64)";
  if (!fits(shape.grid, gpu.maxGridSize))
    return "its grid is " + text(shape.grid) + ", and the most is (2147483647, 65535, 65535)";
  if (shape.shared_bytes > 0 && shape.shared_bytes > most_dynamic_bytes(kernel))
    return format(
        "it asks for %zu bytes of shared memory, and the most is %zu%s", shape.shared_bytes,
        most_dynamic_bytes(kernel),
        static_shared_bytes(kernel) > 0 ? ", beside the kernel's own __shared__ variables" : "");
  return {};
}

void require_within_limits(const Configuration& shape) {
  if (volume(shape.grid) > most_launch_blocks ||
      volume(shape.grid) * volume(shape.block) > most_launch_threads) {
    past_limit(
        format("This launch has %.0f blocks of %.0f threads. The emulator's limit is %zu blocks, "
               "and %zu threads in all.",
               volume(shape.grid), volume(shape.block), most_launch_blocks, most_launch_threads),
        shape.place);
  }
}

std::string call_of(const Registered& kernel) {
  return format("the launch of `%s`", plain_name(kernel.symbol));
}

// False after refusing the launch.
bool admit_launch(const Configuration& shape, const Registered& kernel) {
  const auto refuse_with = [&](cudaError_t error, const std::string& why, const char* cause) {
    refuse_mistake(error, call_of(kernel), why, cause, shape.place);
    return false;
  };
  if (const std::string why = why_invalid(shape, kernel); !why.empty()) {
    return refuse_with(
        cudaErrorInvalidValue, why,
        volume(shape.grid) == 0
            ? "Division rounds down, and the number of blocks has to be rounded up: for n elements "
              "it is "
              "(n + threads - 1) / threads. If n can be 0, leave out the launch then."
            : "A number between <<< and >>> is out of range, or two have changed places. The order "
              "is "
              "<<<blocks, threads, shared bytes, stream>>>. For more threads, use more blocks.");
  }
  require_within_limits(shape);
  if (!shape.is_cooperative) return true;
  const int most =
      multiprocessors *
      blocks_at_once(kernel, static_cast<std::size_t>(volume(shape.block)), shape.shared_bytes);
  if (volume(shape.grid) <= most) return true;
  return refuse_with(
      cudaErrorCooperativeLaunchTooLarge,
      format("it has %.0f blocks, and this GPU holds %d at once", volume(shape.grid), most),
      "In a cooperative launch all blocks run at the same time. Multiply the result of "
      "cudaOccupancyMaxActiveBlocksPerMultiprocessor by the number of multiprocessors.");
}

struct Arguments {
  Arguments(const ptx::Function& kernel, void** given) {
    const std::vector<Span> spans = lay_out_parameters(kernel);
    bytes.resize(spans.empty() ? 0 : spans.back().end());
    for (std::size_t i = 0; i < spans.size(); ++i)
      each.push_back(std::memcpy(bytes.data() + spans[i].start, given[i], spans[i].bytes));
  }

  std::vector<char> bytes;
  std::vector<void*> each;
};

void run_grid(const Operation& operation, const Configuration& shape, Program& program,
              const std::string& symbol, const Arguments& arguments) {
  const int device = operation.stream.device;
  const auto run = std::make_shared<Launch>(
      Kernel(operation, shape.grid, shape.block, device, peers_of(device)), program,
      *routine_of(program, symbol), arguments.bytes, shape.shared_bytes);
  Allocation* const workspace =
      shape.is_cooperative ? &allocate(Space::device, 256, device, "grid.sync") : nullptr;
  if (workspace != nullptr) {
    mark_written(workspace->span);
    std::memset(pointer_to(run->workspace = workspace->span.start), 0, workspace->span.bytes);
  }
  submit(operation, [=] {
    if (!run_or_replay(*run)) return false;
    if (workspace != nullptr) release(*workspace);
    return true;
  });
  model_kernel(operation, static_cast<double>(run->accesses),
               static_cast<std::size_t>(volume(shape.grid)),
               static_cast<std::size_t>(volume(shape.grid) * volume(shape.block)));
}

std::optional<Job> launch_job(const Configuration& shape, const void* function, void** given) {
  const Registered* const kernel = require_kernel("the launch", function);
  if (kernel == nullptr || !admit_launch(shape, *kernel)) return std::nullopt;
  if (given == nullptr && !code_of(*kernel).parameters.empty()) {
    refuse_mistake(cudaErrorInvalidValue, call_of(*kernel), "it has no arguments",
                   "Give it an array with the address of each.", shape.place);
    return std::nullopt;
  }
  const auto arguments = std::make_shared<Arguments>(code_of(*kernel), given);
  const auto issue = [=, &plain = kernel->module->program(Form::plain),
                      &optimised =
                          kernel->module->program(Form::optimised)](const Operation& operation) {
    run_grid(operation, shape, counting_traffic ? optimised : plain, kernel->symbol, *arguments);
  };
  return Job{Operation::Kind::kernel,
             plain_name(kernel->symbol),
             issue,
             shape.place,
             cudaGraphNodeTypeKernel,
             cudaKernelNodeParams{const_cast<void*>(function), shape.grid, shape.block,
                                  static_cast<unsigned>(shape.shared_bytes), arguments->each.data(),
                                  nullptr}};
}

}  // namespace

cudaError_t launch(const Configuration& shape, const void* function, void** arguments) {
  const Entry entry("cudaLaunchKernel", &shape.place);
  const Registered* const kernel = require_kernel("the launch", function);
  Stream* const stream = kernel != nullptr
                             ? find_stream(shape.stream, call_of(*kernel).c_str(), shape.place)
                             : nullptr;
  if (stream == nullptr) return latest_error();
  if (stream->device() != current_device()) {
    return refuse_mistake(invalid_handle, call_of(*kernel), "its stream belongs to another GPU",
                          "Call cudaSetDevice before the launch.", shape.place);
  }
  if (stream->is_legacy()) {
    if (const cudaError_t status =
            forbid_in_capture(*stream, call_of(*kernel).c_str(), shape.place))
      return status;
  }
  const std::optional<Job> job = launch_job(shape, function, arguments);
  if (!job && stream->captured.capture) spoil(*stream->captured.capture);
  return job ? stream->add(*job) : latest_error();
}

std::optional<Job> kernel_job(const cudaKernelNodeParams& launch) {
  if (launch.extra != nullptr)
    unsupported("a kernel's arguments in one buffer, as `extra` gives them");
  return launch_job({launch.gridDim, launch.blockDim, launch.sharedMemBytes, nullptr}, launch.func,
                    launch.kernelParams);
}

void launch_natively(const char* name, cudaStream_t stream, const std::function<void()>& body) {
  const Entry entry("cudaLaunchKernel");
  const Operation& operation = find_stream(stream, name)->enqueue(Operation::Kind::kernel, name);
  Kernel kernel(operation, 1, 1, current_device(), peers_of(current_device()));
  run_natively(kernel, body);
  model_kernel(operation, static_cast<double>(kernel.accesses), 1, 1);
}

}  // namespace emu
