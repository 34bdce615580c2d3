#include "checks/host_threads.hpp"

#include <pthread.h>

#include <set>
#include <utility>

#include "checks/finding.hpp"

namespace emu {
namespace {

// A thread that never hears from the others keeps their work pending for so many waits, at least.
constexpr unsigned waits_remembered = 500;

struct State {
  std::set<HostThread*> threads;
  std::map<const void*, Clock> released;
  Clock waited_for;  // by any thread
  Clock waited_for_long_ago;
  unsigned waits = 0;
  bool are_one = false;
};
State& state = *new State;
std::atomic<bool> has_releases{false};

// The program's `new` may ask before `state` is made. There is no thread of its own then.
HostThread* caller() { return own_thread == nullptr || state.are_one ? nullptr : own_thread; }

void retire_what_all_know() {
  std::optional<Clock> common;
  unsigned awake = 0;
  for (const HostThread* thread : state.threads) {
    if (thread->condition != nullptr) continue;
    if (awake++ == 0) common = thread->lane.clock;
    for (auto& [lane, time] : *common) {
      const auto known = thread->lane.clock.find(lane);
      time = known != thread->lane.clock.end() ? std::min(time, known->second) : 0;
    }
  }
  has_several_threads = awake > 1 && !state.are_one;
  if (common) retire(*common);
  if (anything_pending()) return;
  for (HostThread* thread : state.threads) thread->lane.clock.clear();
  state.waited_for.clear();
  state.released.clear();
  has_releases = false;
}

void become(HostThread& thread) {
  pthread_attr_t attributes;
  void* start = nullptr;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &start, &thread.stack.bytes);
    pthread_attr_destroy(&attributes);
  }
  thread.stack.start = address_of(start);
  own_thread = &thread;
}

const bool has_main_thread = (become(**state.threads.insert(new HostThread).first), true);

}  // namespace

__thread HostThread* own_thread = nullptr;
std::atomic<bool> has_several_threads{false};

std::shared_ptr<HostThread> expect_thread(const Clock& known) {
  const Lock lock(state_mutex);
  auto* const thread = new HostThread;
  thread->lane.clock = known;
  state.threads.insert(thread);
  has_several_threads = !state.are_one;
  return {thread, [](HostThread* ended) {
            const Lock again(state_mutex);
            state.threads.erase(ended);
            delete ended;
            retire_what_all_know();
          }};
}

AsThread::AsThread(std::shared_ptr<HostThread> thread, const void* joined)
    : thread_(std::move(thread)), joined_(joined) {
  const Lock lock(state_mutex);
  become(*thread_);
}

AsThread::~AsThread() {
  const Lock lock(state_mutex);
  known_to_caller();
  release_to(joined_);
  own_thread = nullptr;
}

void release_to(const void* object) {
  if (!has_several_threads || !checking || own_thread == nullptr) return;
  const Lock lock(state_mutex);
  Clock known = known_to_caller();
  const Operation* callback = own_thread != nullptr ? pending_at(own_thread->callback) : nullptr;
  if (callback != nullptr) known[callback->lane] = callback->start;
  join(state.released[object], known);
  has_releases = true;
}

void acquire_from(const void* object) {
  if (!has_releases || !checking || own_thread == nullptr) return;
  const Lock lock(state_mutex);
  if (caller() == nullptr || state.released.count(object) == 0 ||
      host_has_waited_for(state.released[object]))
    return;
  known_to_caller();
  join(own_thread->lane.clock, state.released[object]);
  if (own_thread->callback == 0) retire_what_all_know();
}

void sleep_on(const void* condition) {
  if (own_thread == nullptr) return;
  const Lock lock(state_mutex);
  if (caller() == nullptr || own_thread->callback != 0) return;
  known_to_caller();
  own_thread->condition = condition;
  retire_what_all_know();
}

void wake_all_on(const void* condition) {
  if (own_thread == nullptr) return;
  const Lock lock(state_mutex);
  for (HostThread* thread : state.threads) {
    if (thread->condition == condition) thread->condition = nullptr;
  }
  retire_what_all_know();
}

void count_threads_as_one() {
  const Lock lock(state_mutex);
  if (std::exchange(state.are_one, true)) return;
  has_several_threads = false;
  for (const HostThread* thread : state.threads) {
    retire({{thread->lane.number, next_time()}});
    if (thread->callback == 0) retire(thread->lane.clock);
  }
}

std::uint64_t calling_thread() { return caller() != nullptr ? own_thread->lane.number : 0; }

const Clock& known_to_caller() {
  acquire_polled();
  if (caller() != nullptr) own_thread->log.settle(*own_thread);
  return last_known_to_caller();
}

const Clock& last_known_to_caller() {
  return caller() != nullptr ? own_thread->lane.clock : state.waited_for;
}

bool some_thread_has_waited_for(const Operation& operation) {
  return covers(state.waited_for, operation);
}

void caller_learns(const Clock& clock) {
  if (caller() == nullptr) return retire(clock);
  known_to_caller();
  join(own_thread->lane.clock, clock);
  if (has_several_threads) {
    join(state.waited_for, own_thread->lane.clock);
    if (++state.waits % waits_remembered == 0)
      retire(std::exchange(state.waited_for_long_ago, state.waited_for));
  }
  retire_what_all_know();
}

const HostThread* thread_with_stack_at(Address address) {
  for (const HostThread* thread : state.threads) {
    if (thread->stack.holds(address)) return thread;
  }
  return nullptr;
}

}  // namespace emu
