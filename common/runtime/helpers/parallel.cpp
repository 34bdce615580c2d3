#include "threads/parallel.hpp"

#include <sched.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/backend/backend.hpp"
#include "runtime/backend/tracing.hpp"
#include "runtime/process/background.hpp"
#include "runtime/timeline/recorder.hpp"

namespace lab {
namespace {

struct Loop {
  std::size_t n = 0;
  std::size_t grain = 1;
  const std::function<void(Range)>* work = nullptr;
  std::atomic<std::size_t> next{0};
  std::atomic<std::size_t> done{0};

  // A thread that comes late finds no piece left, so the caller never waits for one to wake.
  void take_pieces() {
    for (std::size_t first = next.fetch_add(grain); first < n; first = next.fetch_add(grain)) {
      const std::size_t count = std::min(grain, n - first);
      (*work)({first, count});
      done += count;
    }
  }
};

// The threads stay for the life of the process: starting them costs as much as copying a chunk.
class Pool {
 public:
  Pool() {
    for (int helper = 1; helper < host_threads(); ++helper) in_background([this] { serve(); });
  }

  void run(const std::shared_ptr<Loop>& loop) {
    {
      const std::lock_guard lock(mutex_);
      current_ = loop;
      ++posts_;
    }
    posted_.notify_all();
    loop->take_pieces();
    while (loop->done < loop->n) std::this_thread::yield();
  }

 private:
  [[noreturn]] void serve() {
    std::size_t seen = 0;
    for (std::shared_ptr<Loop> loop;; loop->take_pieces()) {
      // Waking from sleep takes about as long as copying a chunk, so stay up a moment for the next.
      const auto bedtime = std::chrono::steady_clock::now() + std::chrono::microseconds(500);
      while (posts_ == seen && std::chrono::steady_clock::now() < bedtime)
        std::this_thread::yield();
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [&] { return posts_ != seen; });
      seen = posts_;
      loop = current_;
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::shared_ptr<Loop> current_;
  std::atomic<std::size_t> posts_{0};
};

// Streams whole lines of the cache. memcpy does the rest, before and after them.
void stream(char* to, const char* from, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  constexpr std::size_t ahead = 4096;  // the CPU's own prefetching stops at the end of a page
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, done);
  for (; bytes - done >= line; done += line) {
    _mm_prefetch(from + std::min(done + ahead, bytes), _MM_HINT_T1);
    for (std::size_t at = done; at < done + line; at += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + at),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + at)));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace

int host_threads() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  return std::min(CPU_COUNT(&cores), 16);
}

void parallel_for(std::size_t n, std::size_t grain, const std::function<void(Range)>& work) {
  if (n <= grain) {
    if (n > 0) work({0, n});
    return;
  }
  static Pool& pool = *new Pool;
  const auto loop = std::make_shared<Loop>();
  loop->n = n;
  loop->grain = grain;
  loop->work = &work;
  pool.run(loop);
}

void parallel_copy(void* destination, const void* source, std::size_t bytes, Stores stores) {
  const timeline::Ticket range = timeline::start_range("lab::parallel_copy");
  // On the emulator by one memcpy, so that a finding has the caller's line.
  const auto piece_bytes = sized<std::size_t>(128 << 10, bytes);
  parallel_for(bytes, piece_bytes, [&](Range piece) {
    char* const to = static_cast<char*>(destination) + piece.first;
    const char* const from = static_cast<const char*>(source) + piece.first;
    if (stores == Stores::streaming && !emulated()) return stream(to, from, piece.count);
    std::memcpy(to, from, piece.count);
  });
  note_host_copy(bytes);
  timeline::end_range(range);
}

}  // namespace lab
