// The calls that send, receive and probe.
#include "checks/finding.hpp"
#include "mpi/buffered.hpp"
#include "mpi/channel.hpp"
#include "mpi/messages.hpp"

using namespace emu;
using namespace emu::mpi;

namespace {

// MPICH would look at a send's rank and tag only once the request starts.
int check_envelope(int peer, int tag, MPI_Comm comm, Use use) {
  const bool receives = use != Use::read;
  const bool is_rank = peer == MPI_PROC_NULL || (receives && peer == MPI_ANY_SOURCE) ||
                       (peer >= 0 && peer < communicator_of(comm)->size());
  if (is_rank && (tag >= 0 || (receives && tag == MPI_ANY_TAG))) return MPI_SUCCESS;
  const int status = is_rank ? MPI_ERR_TAG : MPI_ERR_RANK;
  PMPI_Comm_call_errhandler(comm, status);
  return status;
}

// The real MPI judges the arguments, in a request that is never started.
int check_arguments(const void* data, int count, MPI_Datatype type, int peer, int tag,
                    MPI_Comm comm, Use use) {
  static char stand_in = 0;  // for a null pointer the emulator has the better message
  void* buffer = data != nullptr ? const_cast<void*>(data) : &stand_in;
  MPI_Request request = MPI_REQUEST_NULL;
  const int status = use == Use::read
                         ? PMPI_Send_init(buffer, count, type, peer, tag, comm, &request)
                         : PMPI_Recv_init(buffer, count, type, peer, tag, comm, &request);
  if (status != MPI_SUCCESS) return status;
  PMPI_Request_free(&request);
  return check_envelope(peer, tag, comm, use);
}

// Calls `work` with the side, if its arguments are valid.
int with_side(const MpiCall& call, Use use, const void* data, int count, MPI_Datatype type,
              int peer, int tag, MPI_Comm comm, const std::function<int(const Side&)>& work) {
  if (data == MPI_IN_PLACE) {
    refuse(call, "is given MPI_IN_PLACE, which is for collectives only.",
           "To send and receive in one buffer, call MPI_Sendrecv_replace.");
  }
  const int status = check_arguments(data, count, type, peer, tag, comm, use);
  if (status != MPI_SUCCESS) return status;
  Side side{call, communicator_of(comm), Buffer(data, count, type, use), peer, tag};
  side.buffer.may_be_short = true;
  return work(side);
}

// Without a request, the call blocks.
int carry_on(Activity activity, MPI_Request* request, MPI_Status* status = MPI_STATUS_IGNORE) {
  require_buffer_space();
  return request != nullptr ? add_request(std::move(activity), request)
                            : wait_for(std::move(activity), status);
}

int persist(const Side& side, MPI_Request* request, Starter starter) {
  const Lock lock(state_mutex);
  if (side.peer != MPI_PROC_NULL) require_as_declared(side.call, side.buffer);
  return add_persistent(side.call, std::move(starter), request);
}

int exchange(const Side& out, const Side& in, bool replaces, MPI_Request* request,
             MPI_Status* status) {
  if (!replaces && out.peer != MPI_PROC_NULL && in.peer != MPI_PROC_NULL &&
      first_overlap({out.buffer.hull(), in.buffer.hull()})) {
    claim_now(out.call, {out.buffer, in.buffer});
    require_apart(out.call, {out.buffer, in.buffer},
                  "call MPI_Sendrecv_replace, since MPI_IN_PLACE is for collectives only");
  }
  const Activity send = start_send(out.call, out, Mode::standard, !replaces);
  Activity receive = start_receive(in.call, in);
  if (request == nullptr) {
    const int result = wait_for(std::move(receive), status);
    wait_for(send, MPI_STATUS_IGNORE);
    return result;
  }
  const Lock lock(state_mutex);
  join(receive.held, send.held);
  receive.is_over = [sent = send.is_over, received = receive.is_over] {
    return sent() && received();
  };
  return add_request(std::move(receive), request);
}

// With a flag, it does not wait.
int look(const char* name, int from, int tag, MPI_Comm comm, int* flag, MPI_Message* taken,
         MPI_Status* status) {
  const Entered call(name);
  const int result = check_arguments(nullptr, 0, MPI_BYTE, from, tag, comm, Use::write);
  if (result != MPI_SUCCESS) return result;
  const SharedCommunicator ranks = communicator_of(comm);
  if (flag == nullptr) {
    wait_until(Wait{call, Awaited::receive}.about(envelope_text("from", from, tag)),
               [&] { return probe(ranks, from, tag, false, status, taken); });
    return MPI_SUCCESS;
  }
  const Lock lock(state_mutex);
  serve_all();
  *flag = static_cast<int>(probe(ranks, from, tag, true, status, taken));
  return MPI_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
#define ONE_SIDE(name, Data, use, more, work)                                        \
  int name(Data* data, int count, MPI_Datatype type, int peer, int tag, LIST more) { \
    const Entered call(__func__);                                                    \
    return with_side(call, use, data, count, type, peer, tag, comm,                  \
                     [&](const Side& side) { return work; });                        \
  }
#define SENDS(blocking, immediate, mode)                                                   \
  ONE_SIDE(blocking, const void, Use::read, (MPI_Comm comm),                               \
           carry_on(start_send(call, side, mode), nullptr))                                \
  ONE_SIDE(immediate, const void, Use::read, (MPI_Comm comm, MPI_Request * request),       \
           carry_on(start_send(call, side, mode), request))                                \
  ONE_SIDE(blocking##_init, const void, Use::read, (MPI_Comm comm, MPI_Request * request), \
           persist(side, request,                                                          \
                   [side](const MpiCall& start) { return start_send(start, side, mode); }))
SENDS(MPI_Send, MPI_Isend, Mode::standard)
SENDS(MPI_Ssend, MPI_Issend, Mode::synchronous)
SENDS(MPI_Rsend, MPI_Irsend, Mode::ready)
SENDS(MPI_Bsend, MPI_Ibsend, Mode::buffered)

ONE_SIDE(MPI_Recv, void, Use::write, (MPI_Comm comm, MPI_Status* status),
         wait_for(start_receive(call, side), status))
ONE_SIDE(MPI_Irecv, void, Use::write, (MPI_Comm comm, MPI_Request* request),
         add_request(start_receive(call, side), request))
ONE_SIDE(MPI_Recv_init, void, Use::write, (MPI_Comm comm, MPI_Request* request),
         persist(side, request,
                 [side](const MpiCall& start) { return start_receive(start, side); }))

#define EXCHANGES(name, last, request, status)                                                     \
  int name(const void* out, int count, MPI_Datatype type, int to, int tag, void* in, int in_count, \
           MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm, last) {                      \
    const Entered call(__func__);                                                                  \
    return with_side(call, Use::read, out, count, type, to, tag, comm, [&](const Side& sent) {     \
      return with_side(                                                                            \
          call, Use::write, in, in_count, in_type, from, in_tag, comm,                             \
          [&](const Side& side) { return exchange(sent, side, false, request, status); });         \
    });                                                                                            \
  }                                                                                                \
  int name##_replace(void* data, int count, MPI_Datatype type, int to, int tag, int from,          \
                     int in_tag, MPI_Comm comm, last) {                                            \
    const Entered call(__func__);                                                                  \
    return with_side(call, Use::read, data, count, type, to, tag, comm, [&](const Side& sent) {    \
      return with_side(                                                                            \
          call, Use::write, data, count, type, from, in_tag, comm,                                 \
          [&](const Side& side) { return exchange(sent, side, true, request, status); });          \
    });                                                                                            \
  }
EXCHANGES(MPI_Sendrecv, MPI_Status* status, nullptr, status)
#if HAS_MPI_4
EXCHANGES(MPI_Isendrecv, MPI_Request* request, request, MPI_STATUS_IGNORE)
#endif

int MPI_Probe(int from, int tag, MPI_Comm comm, MPI_Status* status) {
  return look(__func__, from, tag, comm, nullptr, nullptr, status);
}

int MPI_Iprobe(int from, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  return look(__func__, from, tag, comm, flag, nullptr, status);
}

int MPI_Mprobe(int from, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  return look(__func__, from, tag, comm, nullptr, message, status);
}

int MPI_Improbe(int from, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  return look(__func__, from, tag, comm, flag, message, status);
}

int MPI_Mrecv(void* data, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status) {
  const Entered call(__func__);
  return wait_for(start_matched_receive(call, {data, count, type, Use::write}, message), status);
}

int MPI_Imrecv(void* data, int count, MPI_Datatype type, MPI_Message* message,
               MPI_Request* request) {
  const Entered call(__func__);
  return add_request(start_matched_receive(call, {data, count, type, Use::write}, message),
                     request);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-macro-parentheses)
