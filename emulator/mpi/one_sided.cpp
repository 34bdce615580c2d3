// The origin's side of a one-sided call.
#include "base/text/format.hpp"
#include "checks/finding.hpp"
#include "checks/races.hpp"
#include "mpi/reductions.hpp"
#include "mpi/requests.hpp"
#include "mpi/target.hpp"

using namespace emu;
using namespace emu::mpi;

namespace {

constexpr const char* until_completed =
    "A one-sided call only starts the transfer. The buffer belongs to MPI until MPI_Win_fence, "
    "MPI_Win_unlock, MPI_Win_flush or MPI_Win_complete completes it.";

struct Array {
  const void* data;
  int count;
  MPI_Datatype type;
};

struct Transfer {
  std::optional<Array> sent;
  std::optional<Array> result;
  int rank;
  MPI_Aint displacement;
  int count;
  MPI_Datatype type;
  std::optional<MPI_Op> op = {};  // of the accumulating calls
  const void* compared = nullptr;
};

// The real MPI judges the count and the datatype, in a request that is never started.
Buffer checked(const Array& array, Use use) {
  static char stand_in = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  if (PMPI_Send_init(&stand_in, array.count, array.type, 0, 0, MPI_COMM_SELF, &request) == 0)
    PMPI_Request_free(&request);
  return {array.data, array.count, array.type, use};
}

void require_epoch(const MpiCall& call, const Window& window, int rank, bool has_request) {
  const Epoch epoch = window.peers[rank].epoch;
  const bool has_other = std::any_of(window.peers.begin(), window.peers.end(),
                                     [](const Peer& peer) { return peer.epoch != Epoch::none; });
  if (has_request && epoch != Epoch::locked) {
    refuse(call, lab::format("is called for rank %d, which this rank has not locked.", rank),
           "A one-sided call with a request belongs after MPI_Win_lock or MPI_Win_lock_all.");
  }
  if (epoch != Epoch::none || (window.is_fenced && !has_other && !window.start)) return;
  refuse(call, lab::format("is called outside an epoch for rank %d.", rank),
         window.start ? "That rank is not in the group that was given to MPI_Win_start."
         : has_other  ? "Another rank is locked. Lock this one too."
                      : "Put it between two calls of MPI_Win_fence, the first without "
                        "MPI_MODE_NOSUCCEED, or between MPI_Win_lock and MPI_Win_unlock.");
}

void require_in_window(const MpiCall& call, const Window& window, int rank, const Buffer& remote) {
  const Peer::Part& part = window.peers[rank].part;
  const Span hull = remote.hull();
  const auto first = static_cast<std::ptrdiff_t>(hull.start - part.base);
  const std::ptrdiff_t end = first + static_cast<std::ptrdiff_t>(hull.bytes);
  if (window.flavor == MPI_WIN_FLAVOR_DYNAMIC || hull.bytes == 0 ||
      (first >= 0 && end <= part.bytes))
    return;
  refuse(
      call,
      lab::format("%s outside the window: bytes %td..%td of rank %d's part from %s, which has %s.",
                  verb(remote.use), first, end - 1, rank, window.made.text().c_str(),
                  lab::counted(part.bytes, "byte").c_str()),
      "A window's size is in bytes. The displacement counts in the target's unit, here " +
          lab::counted(part.unit, "byte") + ", and the count in elements of the datatype.");
}

// As between a send and its receive.
void require_match(const MpiCall& call, const Buffer& from, const Buffer& to) {
  const bool fits = from.bytes() <= to.bytes();
  if (fits && !first_difference(from.signature(), to.signature())) return;
  refuse(call, "moves " + from.signature().text() + " into " + to.signature().text() + '.',
         fits ? "The datatypes differ. MPI converts nothing, so origin and target must name the "
                "same basic ones."
              : "That does not fit. Compare the two counts and datatypes.");
}

void require_operation(const MpiCall& call, const Transfer& transfer, const Buffer& remote) {
  const MPI_Op op = *transfer.op;
  if (predefined_name(op) == nullptr || (op == MPI_NO_OP && !transfer.result)) {
    refuse(call, "is given an operation that it does not take.",
           "It takes the predefined ones, such as MPI_SUM, and MPI_REPLACE. MPI_NO_OP is for the "
           "calls that fetch.");
  }
  if (remote.bytes() == 0) return;
  if (remote.map->element == MPI_DATATYPE_NULL)
    refuse(call, "is given a datatype that mixes basic ones.",
           "Update each kind in a call of its own.");
  require_defined(call, op, remote);
  long double trial[2][2] = {};  // the target would name the wrong line for a pair that MPI refuses
  if (op != MPI_REPLACE && op != MPI_NO_OP)
    PMPI_Reduce_local(trial[0], trial[1], 1, remote.map->element, op);
}

Use use_at_target(const Transfer& transfer) {
  if (transfer.op) return transfer.sent ? Use::atomic : Use::strong_read;
  return transfer.sent ? Use::write : Use::read;
}

// The buffer that is sent comes first, and the result last.
Buffers own_buffers(const MpiCall& call, const Transfer& transfer, const Buffer& remote) {
  Buffers own;
  if (transfer.sent) {
    own.push_back(checked(*transfer.sent, Use::read));
    own.back().is_operand = transfer.op && *transfer.op != MPI_REPLACE;
    require_match(call, own.back(), remote);
  }
  if (transfer.compared != nullptr)
    own.emplace_back(transfer.compared, 1, transfer.type, Use::read);
  if (transfer.result) {
    own.push_back(checked(*transfer.result, Use::write));
    own.back().may_be_short = true;
    require_match(call, remote, own.back());
  }
  return own;
}

Activity start_transfer(const MpiCall& call, Window& window, const Transfer& transfer,
                        bool has_request) {
  Peer& peer = window.peer(call, transfer.rank);
  require_epoch(call, window, transfer.rank, has_request);
  Buffer remote = checked({nullptr, transfer.count, transfer.type}, use_at_target(transfer));
  remote.offset = static_cast<MPI_Aint>(peer.part.base) + transfer.displacement * peer.part.unit;
  require_in_window(call, window, transfer.rank, remote);
  if (transfer.op) require_operation(call, transfer, remote);
  const Buffers own = own_buffers(call, transfer, remote);

  Activity activity{{call}};
  activity.held = hold(call, own, remote.bytes(), has_request ? nullptr : until_completed,
                       has_request || transfer.result ? nullptr : &peer.reads);
  require_apart(call, own, "copy the value first");
  if (transfer.op) note_device_memory(call, own, "accumulating calls");
  for (const auto& [lane, time] : activity.held) peer.held[lane] = std::max(peer.held[lane], time);
  peer.unfinished = call;

  const Visit visit{call,
                    remote.use,
                    PMPI_Type_c2f(transfer.op ? remote.map->element : MPI_BYTE),
                    transfer.result.has_value(),
                    peer.epoch == Epoch::locked,
                    has_request};
  const MPI_Op op = transfer.op.value_or(transfer.sent ? MPI_REPLACE : MPI_NO_OP);
  const std::vector<Span> runs = remote.runs(transfer.result ? SIZE_MAX : own.front().bytes());
  if (runs.empty()) return activity;
  Letter letter = window.letter();
  letter.put(Order{visit, PMPI_Op_c2f(op), transfer.compared != nullptr}).put(tell()).put(runs);
  for (const Buffer& buffer : own) {
    if (buffer.use == Use::read) pack(buffer.runs(), letter.bytes);
  }
  std::function<void(Letter&)> on_answer;
  if (transfer.result) {
    const auto has_come = std::make_shared<bool>(false);
    activity.is_over = [has_come] { return *has_come; };
    on_answer = [has_come, into = own.back().runs(remote.bytes())](Letter& answer) {
      learn(answer.take_list<Tick>());
      unpack(answer.rest(), into);
      *has_come = true;
    };
  }
  post(window.comm->members[transfer.rank], carry_out, std::move(letter), on_answer);
  return activity;
}

int run(const char* name, Transfer transfer, MPI_Win handle, MPI_Request* request = nullptr) {
  const Entered call(name);
  const Lock lock(state_mutex);
  Window& window = window_of(call, handle);
  if (transfer.op == MPI_NO_OP) transfer.sent.reset();
  const Activity activity = transfer.rank == MPI_PROC_NULL
                                ? Activity{{call}}
                                : start_transfer(call, window, transfer, request != nullptr);
  return request != nullptr ? add_request(activity, request) : MPI_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define ONE_SIDED(plain, with_request, parameters, ...)                                       \
  int plain(LIST parameters, MPI_Win handle) { return run(__func__, {__VA_ARGS__}, handle); } \
  int with_request(LIST parameters, MPI_Win handle, MPI_Request* request) {                   \
    return run(__func__, {__VA_ARGS__}, handle, request);                                     \
  }
#define ORIGIN(Data) Data *data, int count, MPI_Datatype type
#define TARGET int rank, MPI_Aint at, int target_count, MPI_Datatype target_type

ONE_SIDED(MPI_Put, MPI_Rput, (ORIGIN(const void), TARGET), Array{data, count, type}, {}, rank, at,
          target_count, target_type)
ONE_SIDED(MPI_Get, MPI_Rget, (ORIGIN(void), TARGET), {}, Array{data, count, type}, rank, at,
          target_count, target_type)
ONE_SIDED(MPI_Accumulate, MPI_Raccumulate, (ORIGIN(const void), TARGET, MPI_Op op),
          Array{data, count, type}, {}, rank, at, target_count, target_type, op)
ONE_SIDED(MPI_Get_accumulate, MPI_Rget_accumulate,
          (ORIGIN(const void), void* result, int result_count, MPI_Datatype result_type, TARGET,
           MPI_Op op),
          Array{data, count, type}, Array{result, result_count, result_type}, rank, at,
          target_count, target_type, op)

int MPI_Fetch_and_op(const void* value, void* result, MPI_Datatype type, int rank, MPI_Aint at,
                     MPI_Op op, MPI_Win handle) {
  return run(__func__, {Array{value, 1, type}, Array{result, 1, type}, rank, at, 1, type, op},
             handle);
}

int MPI_Compare_and_swap(const void* value, const void* compared, void* result, MPI_Datatype type,
                         int rank, MPI_Aint at, MPI_Win handle) {
  return run(
      __func__,
      {Array{value, 1, type}, Array{result, 1, type}, rank, at, 1, type, MPI_REPLACE, compared},
      handle);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
