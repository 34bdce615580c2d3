#include "runtime/pools.hpp"

#include "checks/races.hpp"
#include "checks/unwritten.hpp"
#include "runtime/devices.hpp"
#include "runtime/errors.hpp"
#include "runtime/memory.hpp"
#include "runtime/queue.hpp"

using namespace emu;

namespace {

// A pool keeps nothing here, so its settings change nothing.
struct KnownPool : Pool {
  std::map<cudaMemPoolAttr, std::uint64_t> settings = {
      {cudaMemPoolReuseFollowEventDependencies, 1},
      {cudaMemPoolReuseAllowOpportunistic, 1},
      {cudaMemPoolReuseAllowInternalDependencies, 1}};
};

auto& pools = *new std::map<cudaMemPool_t, KnownPool*>;  // a buffer may outlive its pool's handle
std::array<cudaMemPool_t, most_devices> default_pools;
std::array<cudaMemPool_t, most_devices> chosen_pools;

cudaMemPool_t create_pool(int device) {
  return pools.emplace(new_handle<cudaMemPool_t>(), new KnownPool{{device, 1ULL << device}})
      .first->first;
}

cudaMemPool_t default_pool(int device) {
  return default_pools[device] != nullptr ? default_pools[device]
                                          : default_pools[device] = create_pool(device);
}

cudaMemPool_t chosen_pool(int device) {
  return pools.count(chosen_pools[device]) > 0 ? chosen_pools[device] : default_pool(device);
}

template <class Work>
cudaError_t with_pool(cudaMemPool_t handle, Work work, const char* call = __builtin_FUNCTION()) {
  const Entry entry(call);
  if (pools.count(handle) > 0) return work(*pools[handle]);
  return refuse_mistake(cudaErrorInvalidValue, call, "its pool was destroyed, or never created",
                        "cudaMemPoolCreate makes one.");
}

// Another stream must wait for it, as for a write.
std::optional<Job> pool_job(const char* call, Pool& pool, std::size_t bytes, void** pointer,
                            bool is_for_graph) {
  if (allocate_for(call, pointer, bytes, Space::device, pool.device, &pool) != cudaSuccess)
    return std::nullopt;
  Allocation* const allocation = owner_of(address_of(*pointer));
  if (allocation != nullptr) allocation->is_of_graph = is_for_graph;
  const auto issue = [=](const Operation& operation) {
    if (allocation == nullptr) return;
    submit(operation, [=, &operation] {
      if (is_for_graph) mark_unwritten(allocation->span);
      allocation->freed.reset();
      touch(operation, {pointer_to(allocation->span.start), bytes}, Use::write, true);
      return true;
    });
  };
  return Job{Operation::Kind::memory, call, issue, Place::here(), cudaGraphNodeTypeMemAlloc};
}

cudaError_t allocate_in(const char* call, void** pointer, size_t bytes, Pool* pool,
                        cudaStream_t stream) {
  Stream* in = find_stream(stream, call);
  if (in == nullptr) return invalid_handle;
  const std::optional<Job> job =
      pool_job(call, pool != nullptr ? *pool : *pools[chosen_pool(in->device())], bytes, pointer,
               in->captured.capture != nullptr);
  return job ? in->add(*job) : latest_error();
}

}  // namespace

std::optional<Job> emu::allocation_job(int device, std::size_t bytes, void** pointer) {
  if (!exists(device)) return refuse(cudaErrorInvalidValue), std::nullopt;
  return pool_job("an allocation node", *pools[default_pool(device)], bytes, pointer, true);
}

std::optional<Job> emu::free_job(const char* call, void* pointer) {
  if (to_free(call, pointer, false) == nullptr) return std::nullopt;
  const auto issue = [=](const Operation& operation) {
    submit(operation, [=, &operation] {
      Allocation* const allocation = to_free(call, pointer, false);
      if (allocation == nullptr) report(suspect());
      free_in(operation, *allocation);
      return true;
    });
  };
  return Job{Operation::Kind::memory, call, issue, Place::here(), cudaGraphNodeTypeMemFree};
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  const Entry entry;
  return allocate_in(__func__, pointer, bytes, nullptr, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return with_pool(pool, [=](Pool& found) {
    return allocate_in("cudaMallocFromPoolAsync", pointer, bytes, &found, stream);
  });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  const Entry entry;
  Stream* in = find_stream(stream, __func__);
  if (in == nullptr) return invalid_handle;
  if (pointer == nullptr) return cudaSuccess;
  const std::optional<Job> job = free_job(__func__, pointer);
  if (job && in->captured.capture && !owner_of(address_of(pointer))->is_of_graph)
    return refuse_mistake(cudaErrorInvalidValue, __func__,
                          "a graph cannot free what no graph has allocated",
                          "Free it after the capture.");
  return job ? in->add(*job) : latest_error();
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  const Entry entry;
  return exists(device) ? give(pool, default_pool(device)) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  const Entry entry;
  return exists(device) ? give(pool, chosen_pool(device)) : refuse(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return with_pool(pool, [=](const Pool& found) {
    return found.device == device ? give(&chosen_pools[device], pool)
                                  : refuse(cudaErrorInvalidValue);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  const Entry entry;
  if (properties->location.type > cudaMemLocationTypeDevice) unsupported("pools of host memory");
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice || !exists(properties->location.id))
    return refuse(cudaErrorInvalidValue);
  return give(pool, create_pool(properties->location.id));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return with_pool(pool, [=](const Pool& found) {
    if (pool == default_pools[found.device]) return refuse(cudaErrorInvalidValue);
    pools.erase(pool);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytes*/) {
  return with_pool(pool, [](const Pool& /*found*/) { return cudaSuccess; });
}

// The first three attributes are ints, and the others have 64 bits.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, [=](KnownPool& found) {
    const std::uint64_t number = attribute < cudaMemPoolAttrReleaseThreshold
                                     ? *static_cast<int*>(value)
                                     : *static_cast<std::uint64_t*>(value);
    if (attribute <= cudaMemPoolAttrReleaseThreshold)
      return give(&found.settings[attribute], number);
    const bool resets = number == 0 && (attribute == cudaMemPoolAttrUsedMemHigh ||
                                        attribute == cudaMemPoolAttrReservedMemHigh);
    return resets ? give(&found.most_used, found.used) : refuse(cudaErrorInvalidValue);
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, [=](KnownPool& found) {
    if (attribute < cudaMemPoolAttrReleaseThreshold)
      return give(static_cast<int*>(value), static_cast<int>(found.settings[attribute]));
    const bool is_high =
        attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
    return give(static_cast<std::uint64_t*>(value), attribute == cudaMemPoolAttrReleaseThreshold
                                                        ? found.settings[attribute]
                                                        : (is_high ? found.most_used : found.used));
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* users, size_t count) {
  return with_pool(pool, [=](Pool& found) {
    for (const cudaMemAccessDesc* user = users; user != users + count; ++user) {
      if (!exists(user->location.id)) return refuse(cudaErrorInvalidDevice);
      found.users[user->location.id] = user->flags != cudaMemAccessFlagsProtNone;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* user) {
  return with_pool(pool, [=](const Pool& found) {
    if (!exists(user->id)) return refuse(cudaErrorInvalidDevice);
    return give(flags, found.users[user->id] ? cudaMemAccessFlagsProtReadWrite
                                             : cudaMemAccessFlagsProtNone);
  });
}
