#include "runtime/callbacks.hpp"

#include <thread>

#include "checks/host_threads.hpp"
#include "checks/kernel_output.hpp"
#include "runtime/capture.hpp"
#include "runtime/errors.hpp"
#include "runtime/queue.hpp"

using namespace emu;

namespace {

void start(std::shared_ptr<HostThread> thread, const std::function<void()>& function,
           const std::shared_ptr<bool>& has_ended) {
  flush_kernel_output();
  ++host_functions_running;
  std::thread([=, thread = std::move(thread)]() mutable {
    std::optional<AsThread> as(std::in_place, std::move(thread), nullptr);
    function();
    const Lock lock(state_mutex);
    known_to_caller();
    own_thread->callback = 0;
    *has_ended = true;
    is_done({});  // the work behind it
    as.reset();
    --host_functions_running;
  }).detach();
}

Job callback_job(const char* call, const std::function<void()>& function) {
  const auto issue = [=](const Operation& operation) {
    // The thread counts from now, so that what the others do meanwhile is noted.
    std::shared_ptr<HostThread> thread = expect_thread(operation.after);
    thread->callback = operation.start;
    submit(operation,
           [=, thread = std::move(thread), has_ended = std::make_shared<bool>()]() mutable {
             if (thread) start(std::move(thread), function, has_ended);
             return *has_ended;
           });
  };
  return {Operation::Kind::callback, call, issue, Place::here(), cudaGraphNodeTypeHost};
}

}  // namespace

std::optional<Job> emu::host_job(const char* call, const cudaHostNodeParams& function) {
  if (function.fn == nullptr) return refuse(cudaErrorInvalidValue), std::nullopt;
  Job job = callback_job(call, [=] { function.fn(function.userData); });
  job.parameters = function;
  return job;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  const Entry entry;
  Stream* const in = find_stream(stream, __func__);
  const std::optional<Job> job =
      host_job("the host function from cudaLaunchHostFunc", {function, data});
  return in != nullptr && job ? in->add(*job) : latest_error();
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned flags) {
  const Entry entry;
  Stream* const in = find_stream(stream, __func__);
  if (in == nullptr) return invalid_handle;
  if (function == nullptr || flags != 0) return refuse(cudaErrorInvalidValue);
  if (in->captured.capture)
    return spoil(*in->captured.capture, cudaErrorStreamCaptureUnsupported, __func__,
                 "it cannot be captured", "Use cudaLaunchHostFunc.");
  return in->add(callback_job("the host function from cudaStreamAddCallback",
                              [=] { function(stream, cudaSuccess, data); }));
}
