// Asynchronous copies, and mbarrier, which is the barrier object in shared memory.
#include "instructions/async.hpp"

#include <cstring>

#include "checks/unwritten.hpp"
#include "instructions/own_memory.hpp"
#include "warps/spinning.hpp"

namespace emu {
namespace {

struct AsyncCopy {
  Reference to;
  Reference from;
  unsigned bytes;
  Slot
      taken;  // how many bytes to read, or as a predicate, whether to read none. The rest are zeros

  unsigned length(Frame& frame, unsigned lane) const {
    if (taken.bits == 1) return frame.get(taken, lane) != 0 ? 0 : bytes;
    return taken ? std::min<unsigned>(frame.get(taken, lane), bytes) : bytes;
  }

  void operator()(const Op& op, Warp& warp) const {
    Frame& frame = *warp.frame;
    const Lanes whole =
        lanes_where(warp.active, [&](unsigned lane) { return length(frame, lane) == bytes; });
    Request source(warp.number, whole, bytes, Use::read, site_of(op, frame));
    Request target(warp.number, warp.active, bytes, Use::async_write, source.site);
    from.fill(frame, source.at);
    to.fill(frame, target.at);
    if (whole != 0) resolve_common(source, warp);
    resolve_common(target, warp);
    for (const unsigned lane : Each{whole})
      std::memcpy(pointer_to(target.at[lane]), pointer_to(source.at[lane]), bytes);
    for (const unsigned lane : Each{source.unwritten}) mark_unwritten({target.at[lane], bytes});
    for (const unsigned lane : Each{target.lanes & ~whole}) {
      std::memset(pointer_to(target.at[lane]), 0, bytes);
      for (unsigned byte = 0; byte < length(frame, lane); ++byte)
        *pointer_to(target.at[lane] + byte) =
            static_cast<char>(read_value(op, warp, lane, source.at[lane] + byte, 1));
    }
    for (const unsigned lane : Each{target.lanes})
      warp.copies.push_back({lane, source.site, {target.at[lane], bytes}});
  }
};

void decode_copy(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const unsigned bytes = decoder.operand(2).value;
  if (!take_space(opcode) || !opcode.take("global") || (bytes != 4 && bytes != 8 && bytes != 16))
    throw Lacking();
  for (const char* hint : {"L2::64B", "L2::128B", "L2::256B"}) opcode.take(hint);
  decoder.runs(AsyncCopy{Reference(decoder, decoder.operand(0), true),
                         Reference(decoder, decoder.operand(1), false), bytes,
                         decoder.details.inputs.size() > 3 ? decoder.details.inputs[3] : Slot{}});
}

// Its bits are the hardware's secret, so these are the emulator's own.
struct State {
  std::uint64_t pending : 21;
  std::uint64_t expected : 21;
  std::uint64_t phase : 22;

  void arrive(Bits count) {
    if ((pending -= count) != 0) return;
    pending = expected;
    ++phase;
  }
};

Bits bits_of(State state) {
  Bits bits = 0;
  std::memcpy(&bits, &state, sizeof bits);
  return bits;
}

State state_in(Bits bits) {
  State state{};
  std::memcpy(&state, &bits, sizeof bits);
  return state;
}

// `act` gets the state, the lane and the last input, and gives the result.
template <class Act>
void on_state(Decoder& decoder, Use use, Act act) {
  const bool answers = !decoder.details.results.empty();
  const Reference reference(decoder, decoder.operand(answers ? 1 : 0), take_space(decoder.opcode));
  const Slot last = decoder.details.inputs.size() > 1 ? decoder.details.inputs.back()
                                                      : decoder.routine.registers.constant(1, 32);
  static_cast<void>(Ordering(decoder.opcode));
  decoder.runs([=](const Op& op, Warp& warp) {
    Request request(warp.number, warp.active, sizeof(State), use, site_of(op, *warp.frame));
    reference.fill(*warp.frame, request.at);
    resolve_common(request, warp);
    hold_read_of_rubbish(request);
    Lanes passing = 0;
    for (const unsigned lane : Each{request.lanes}) {
      const Bits answer = act(*reinterpret_cast<State*>(pointer_to(request.at[lane])), warp,
                              warp.frame->get(last, lane));
      if (answers) warp.frame->set(op.details->results[0], lane, answer);
      if (answer != 0) passing |= only(lane);
    }
    const bool arrives = use == Use::atomic;
    Ordering(arrives, true)
        .apply(request, use == Use::strong_read ? passing : 0, arrives ? request.lanes : 0);
    use == Use::strong_read ? spinning.note_poll(op, warp, request) : spinning.note_change();
  });
}

void decode_mbarrier(Decoder& decoder) {
  enum { init, inval, arrive, arrive_drop, test_wait, pending_count };
  const int kind = decoder.opcode.require_one_of(
      {"init", "inval", "arrive", "arrive_drop", "test_wait", "pending_count"});
  if (kind == init || kind == inval) {
    on_state(decoder, Use::strong_write, [](State& state, Warp& /*warp*/, Bits count) {
      return bits_of(state = {count, count, 0});
    });
  } else if (kind == test_wait) {
    on_state(
        decoder, Use::strong_read,
        [by_parity = decoder.opcode.take("parity")](State& state, Warp& /*warp*/,
                                                    Bits token) -> Bits {
          return (by_parity ? (state.phase ^ token) % 2 != 0 : state.phase != state_in(token).phase)
                     ? 1
                     : 0;
        });
  } else if (kind == pending_count) {
    decoder.require_operands(1, 1);
    decoder.runs([](const Op& op, Warp& warp) {
      assign(*warp.frame, op.details->results[0], warp.active, [&](unsigned lane) -> Bits {
        return state_in(warp.frame->get(op.details->inputs[0], lane)).pending;
      });
    });
  } else {
    decoder.opcode.take("noComplete");
    on_state(decoder, Use::atomic, [=](State& state, Warp& /*warp*/, Bits count) {
      const Bits token = bits_of(state);
      if (kind == arrive_drop) state.expected -= count;
      state.arrive(count);
      return token;
    });
  }
}

}  // namespace

void finish_copies(Warp& warp, Lanes lanes, unsigned commits) {
  const auto finishes = [&](const PendingCopy& copy) {
    if (!has(lanes, copy.lane) || copy.commits < commits) return false;
    finish_copy({warp.number * warp_lanes + copy.lane, copy.site}, copy.to);
    return true;
  };
  warp.copies.erase(std::remove_if(warp.copies.begin(), warp.copies.end(), finishes),
                    warp.copies.end());
}

bool decode_async(Decoder& decoder) {
  if (decoder.name() != "mbarrier" && !(decoder.name() == "cp" && decoder.opcode.take("async")))
    return false;
  decoder.op.flow = Flow::needs;
  Opcode& opcode = decoder.opcode;
  if (decoder.name() == "mbarrier") {
    decode_mbarrier(decoder);
  } else if (opcode.take_one_of({"ca", "cg"})) {
    decode_copy(decoder);
  } else if (opcode.take("commit_group")) {
    decoder.runs([](const Op& /*op*/, Warp& warp) {
      for (PendingCopy& copy : warp.copies) copy.commits += has(warp.active, copy.lane) ? 1 : 0;
    });
  } else if (opcode.take("mbarrier") && opcode.take("arrive")) {
    on_state(decoder, Use::atomic,
             [counts = opcode.take("noinc")](State& state, Warp& warp, Bits /*count*/) -> Bits {
               finish_copies(warp, warp.active, 0);
               if (counts) state.arrive(1);
               return 0;
             });
  } else {
    const unsigned commits =
        opcode.require_one_of({"wait_all", "wait_group"}) == 0 ? 0 : decoder.operand(0).value + 1;
    decoder.runs([=](const Op& /*op*/, Warp& warp) { finish_copies(warp, warp.active, commits); });
  }
  return true;
}

}  // namespace emu
