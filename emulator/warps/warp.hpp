// Running a warp. Lanes that are at the same instruction of the same call are a strand, and run it
// together. The strand that is furthest behind runs first, so that strands join again. That order
// is only for speed: the checks know nothing of it.
#pragma once

#include "threads/kernel.hpp"
#include "warps/routine.hpp"

namespace emu {

struct Block;

struct Strand {
  Frame* frame;
  const Op* next;
  Lanes lanes;
};

// A cp.async that its thread has not waited for.
struct PendingCopy {
  unsigned lane;
  Site site;
  Span to;
  unsigned commits = 0;  // since it began
};

struct Warp {
  void start(Routine& kernel, Lanes all);

  // Until each lane has ended, waits or sleeps.
  void run();
  bool can_run() const { return (alive & ~(meeting | at_barrier | asleep)) != 0; }

  // What instructions do to `some` of the running lanes.
  void send(Lanes some, const Op* to);
  void call(Lanes some, Routine& callee, const Op& op);
  void return_from_call(Lanes some);
  void end(Lanes some);
  void pause() { stop = nullptr; }

  // For a lane that waits, and has been put aside.
  const Strand& strand_of(unsigned lane) const;

  template <class T>
  T* row(std::uint32_t offset) const {
    return reinterpret_cast<T*>(registers + offset);
  }
  Lanes lanes_true(Slot predicate) const;
  Who who(const Op& op, unsigned lane) const {
    return {number * warp_lanes + lane, site_of(op, *frame)};
  }

  // Of the running strand.
  char* registers = nullptr;
  Frame* frame = nullptr;
  const Op* next = nullptr;
  const Op* stop = nullptr;  // where the next strand is
  Lanes lanes = 0;
  Lanes active = 0;  // those whose guard holds
  bool has_doubts = false;

  Block* block = nullptr;
  unsigned number = 0;
  Lanes existing = 0;
  Lanes alive = 0;
  Lanes meeting = 0;
  Lanes at_barrier = 0;
  Lanes asleep = 0;    // they poll, and nothing changes
  Lanes past_end = 0;  // these reached the kernel's closing brace, and no return statement
  Lanes returning = 0;
  Lanes carry = 0;
  Lanes have_given_way = 0;

  PerLane<Lanes> masks{};  // of the warp functions that lanes wait in
  std::vector<PendingCopy> copies;

  // The polls since memory last changed.
  std::vector<std::uint64_t> polls;
  std::uint64_t changes_seen = 0;
  bool wants_sleep = false;

 private:
  bool pick();
  void put_aside(Strand strand);
  void leave(Frame* left, Lanes some) const;
  void enter(Routine& routine, Lanes some);

  std::vector<Strand> strands_;
};

}  // namespace emu
