// Send modes, probes and requests, on two ranks.
#include "ranks.hpp"

__global__ void add_one(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x] + 1; }

// finds: is a ready send
CASE(ready_send_before_its_receive) {
  if (rank == 0) MPI_Irsend(out, 1, MPI_INT, 1, 0, WORLD, &request);  // <-
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);  // <-
  if (rank == 0) MPI_Wait(&request, IGNORE);
}

// finds: is a ready send
CASE(ready_send_after_its_own_broadcast) {
  if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 0, WORLD, &request);  // <-
  MPI_Bcast(out, 1, MPI_INT, 0, WORLD);
  if (rank == 0) MPI_Rsend(out, 1, MPI_INT, 1, 0, WORLD);  // <-
  if (rank == 1) MPI_Wait(&request, IGNORE);
}

// finds: is a ready send
CASE(persistent_ready_send_too_early) {
  if (rank == 1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);  // <-
  if (rank == 1) return;
  MPI_Rsend_init(out, 1, MPI_INT, 1, 0, WORLD, &request);  // <-
  MPI_Start(&request);
  MPI_Wait(&request, IGNORE);
}

// clean: a barrier, a message, a broadcast and a synchronous send each tell the sender
CASE(ready_sends_that_know) {
  for (int way = 0; way < 4; ++way) {
    if (rank == 1) MPI_Irecv(in, 1, MPI_INT, 0, 0, WORLD, &request);
    if (way == 0) MPI_Barrier(WORLD);
    if (way == 1 && rank == 1) MPI_Send(nullptr, 0, MPI_INT, 0, 1, WORLD);
    if (way == 1 && rank == 0) MPI_Recv(nullptr, 0, MPI_INT, 1, 1, WORLD, IGNORE);
    if (way == 2) MPI_Bcast(in + 1, 1, MPI_INT, 1, WORLD);
    if (way == 3 && rank == 0) MPI_Ssend(nullptr, 0, MPI_INT, 1, 1, WORLD);
    if (way == 3 && rank == 1) MPI_Recv(nullptr, 0, MPI_INT, 0, 1, WORLD, IGNORE);
    if (rank == 0) MPI_Rsend(out + way, 1, MPI_INT, 1, 0, WORLD);
    if (rank == 1) MPI_Wait(&request, IGNORE);
    EXPECT(rank == 0 || in[0] == way);
  }
}

char room[sizeof(int) + MPI_BSEND_OVERHEAD];

// finds: Give MPI_Buffer_attach room for all messages
CASE(more_buffered_than_attached) {
  MPI_Buffer_attach(room, sizeof room);
  for (int i = 0; i < 2; ++i) {
    if (rank == 0) MPI_Bsend(out, 1, MPI_INT, 1, 0, WORLD);  // <-
    if (rank == 1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
  }
}

// clean: after the barrier, the room is free again
CASE(buffered_in_turn) {
  MPI_Buffer_attach(room, sizeof room);
  for (int i = 0; i < 3; ++i) {
    MPI_Bsend(out + i, 1, MPI_INT, other, 0, WORLD);
    MPI_Recv(in, 1, MPI_INT, other, 0, WORLD, IGNORE);
    EXPECT(in[0] == 100 * other + i);
    MPI_Barrier(WORLD);
  }
  void* given = nullptr;
  MPI_Buffer_detach(&given, in);
  EXPECT(given == room);
}

// finds: MPI_Buffer_detach may wait
CASE(detached_before_the_receive) {
  MPI_Buffer_attach(room, sizeof room);
  MPI_Bsend(out, 1, MPI_INT, other, 0, WORLD);
  void* given = nullptr;
  MPI_Buffer_detach(&given, in);  // <-
}

// finds: is never received
CASE(buffered_message_never_received) {
  MPI_Buffer_attach(room, sizeof room);
  if (rank == 0) MPI_Bsend(out, 1, MPI_INT, 1, 0, WORLD);  // <-
}

void receive_four_of_many(int used) {
  int* device = unwritten_on_device();
  MPI_Status status;
  MPI_Sendrecv(out, 4, MPI_INT, other, 5, device, n, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
               &status);
  MPI_Get_count(&status, MPI_INT, in);
  EXPECT(in[0] == 4 && status.MPI_SOURCE == other && status.MPI_TAG == 5);
  add_one<<<1, used>>>(device, device);
  EXPECT(value_at(device + 3) == 100 * other + 4);
}

// finds: bytes 16..19 of the device buffer
CASE(more_read_than_arrived) { receive_four_of_many(5); }

// clean: only what arrived is read
CASE(short_message) { receive_four_of_many(4); }

// clean: a status that says "complete" frees the buffer, and the request stays
CASE(status_without_completion) {
  MPI_Irecv(in, 1, MPI_INT, other, 3, WORLD, &request);
  MPI_Send(out, 1, MPI_INT, other, 3, WORLD);
  for (int done = 0; done == 0;) MPI_Request_get_status(request, &done, IGNORE);
  EXPECT(in[0] == 100 * other);
  MPI_Status status;
  MPI_Wait(&request, &status);
  EXPECT(status.MPI_TAG == 3 && request == MPI_REQUEST_NULL);
}

// finds: A send has no receive
CASE(one_probe_is_trusted) {
  MPI_Isend(out, 1, MPI_INT, other, 0, WORLD, &request);
  MPI_Barrier(WORLD);
  int has_come = 0;
  MPI_Iprobe(other, 0, WORLD, &has_come, IGNORE);
  if (has_come != 0) MPI_Recv(in, 1, MPI_INT, other, 0, WORLD, IGNORE);
  MPI_Wait(&request, IGNORE);  // <-
}

// clean: probes in a loop, and messages that are set aside and received in the other order
CASE(probes) {
  MPI_Request sends[2];
  for (int i = 0; i < 2; ++i) MPI_Isend(out + i, i + 1, MPI_INT, other, 0, WORLD, sends + i);
  MPI_Status status;
  for (int has_come = 0; has_come == 0;) MPI_Iprobe(other, 0, WORLD, &has_come, &status);
  MPI_Get_count(&status, MPI_INT, in);
  EXPECT(in[0] == 1);
  MPI_Message messages[2];
  MPI_Mprobe(other, 0, WORLD, messages, IGNORE);
  for (int has_come = 0; has_come == 0;)
    MPI_Improbe(other, 0, WORLD, &has_come, messages + 1, IGNORE);
  MPI_Mrecv(in, 2, MPI_INT, messages + 1, IGNORE);
  MPI_Imrecv(in + 2, 1, MPI_INT, messages, &request);
  MPI_Wait(&request, IGNORE);
  EXPECT(in[1] == 100 * other + 2 && in[2] == 100 * other);
  MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

// clean: a cancelled receive takes no message, and each communicator has messages of its own
CASE(cancels_and_communicators) {
  MPI_Status status;
  MPI_Irecv(in, 1, MPI_INT, other, 0, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, in);
  EXPECT(in[0] == 1);
  MPI_Comm comms[4] = {WORLD};
  MPI_Comm_split(WORLD, 0, -rank, comms + 1);
  MPI_Comm_idup(WORLD, comms + 2, &request);
  MPI_Wait(&request, IGNORE);
  MPI_Group group;
  MPI_Comm_group(WORLD, &group);
  MPI_Comm_create_group(WORLD, group, 0, comms + 3);
  MPI_Request sends[4];
  for (int i = 0; i < 4; ++i)
    MPI_Isend(out + i, 1, MPI_INT, i == 1 ? rank : other, 0, comms[i], sends + i);
  for (int i = 3; i >= 0; --i) {
    MPI_Recv(in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comms[i], &status);
    EXPECT(in[0] == 100 * other + i && status.MPI_SOURCE == (i == 1 ? rank : other));
  }
  for (int left = 4, finished = 0; left > 0; left -= finished)
    MPI_Waitsome(4, sends, &finished, in, MPI_STATUSES_IGNORE);
}

// stops: does not support MPI_Cancel of a send
CASE(send_cancelled) {
  MPI_Isend(out, 1, MPI_INT, other, 0, WORLD, &request);
  MPI_Cancel(&request);  // <-
}

// clean: the program asks for error codes
CASE(errors_returned) {
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Error_class(MPI_Send(out, 1, MPI_INT, 2, 0, WORLD), in);
  EXPECT(in[0] == MPI_ERR_RANK);
  MPI_Error_class(MPI_Send(out, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), in);
  EXPECT(in[0] == MPI_ERR_RANK);
  MPI_Error_class(MPI_Send(out, 1, MPI_INT, other, MPI_ANY_TAG, WORLD), in);
  EXPECT(in[0] == MPI_ERR_TAG);
  MPI_Error_class(MPI_Sendrecv(out, 2, MPI_INT, other, 0, in, 1, MPI_INT, other, 0, WORLD, IGNORE),
                  in);
  EXPECT(in[0] == MPI_ERR_TRUNCATE);
}

// finds: a request that was never set
CASE(unset_request) {
  MPI_Request both[2] = {};
  MPI_Irecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, both);
  MPI_Waitall(2, both, MPI_STATUSES_IGNORE);  // <-
}

// finds: The buffer belongs to MPI
CASE(buffer_of_a_freed_request) {
  MPI_Isend(out, 1, MPI_INT, other, 0, WORLD, &request);  // <-
  MPI_Request_free(&request);
  out[0] = 1;  // <-
}

// clean: the reply shows that the message has arrived
CASE(freed_request_and_a_reply) {
  if (rank == 1) MPI_Recv(in, 1, MPI_INT, 0, 0, WORLD, IGNORE);
  MPI_Isend(out, 1, MPI_INT, other, 0, WORLD, &request);
  MPI_Request_free(&request);
  if (rank == 0) MPI_Recv(in, 1, MPI_INT, 1, 0, WORLD, IGNORE);
  if (rank == 0) out[0] = 1;
}

struct Exchange {
  Exchange() {
    MPI_Recv_init(device + 1, 1, MPI_INT, other, 0, WORLD, requests);
    MPI_Send_init(device, 1, MPI_INT, other, 0, WORLD, requests + 1);
  }

  int* device = on_device();
  MPI_Request requests[2] = {};
};

// clean: between a wait and the next start, the buffers are the program's
CASE(persistent_requests) {
  Exchange exchange;
  for (int step = 0; step < 3; ++step) {
    MPI_Waitall(2, exchange.requests, MPI_STATUSES_IGNORE);
    add_one<<<1, 1>>>(exchange.device + 1, exchange.device);
    cudaDeviceSynchronize();
    MPI_Startall(2, exchange.requests);
  }
  MPI_Waitall(2, exchange.requests, MPI_STATUSES_IGNORE);
  EXPECT(value_at(exchange.device + 1) == 3);
  for (MPI_Request& one : exchange.requests) MPI_Request_free(&one);
}

// finds: MPI knows nothing of streams
CASE(started_before_the_kernel_ends) {
  Exchange exchange;
  fill<<<1, n>>>(exchange.device);     // <-
  MPI_Startall(2, exchange.requests);  // <-
}

// finds: The buffer belongs to MPI
CASE(kernel_on_a_started_request) {
  Exchange exchange;
  MPI_Startall(2, exchange.requests);  // <-
  fill<<<1, n>>>(exchange.device);     // <-
}

// finds: Complete it with MPI_Wait before each new start
CASE(started_twice) {
  Exchange exchange;
  MPI_Start(exchange.requests);  // <-
  MPI_Start(exchange.requests);  // <-
}

// finds: which is not persistent
CASE(ordinary_request_started) {
  MPI_Irecv(in, 1, MPI_INT, other, 0, WORLD, &request);  // <-
  MPI_Start(&request);                                   // <-
}

// finds: Small messages are often buffered
CASE(persistent_send_waited_for_first) {
  Exchange exchange;
  MPI_Start(exchange.requests + 1);
  MPI_Wait(exchange.requests + 1, IGNORE);  // <-
}

int main(int argc, char** argv) { return run_on_ranks(argc, argv); }
