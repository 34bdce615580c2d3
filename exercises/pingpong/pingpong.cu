// Three ways to move a message from one rank's GPU to another's.
#include "pingpong.hpp"

constexpr int tag = 0;

void send_staged(const Link& link, const double* data, int n) {
  // TASK 1: Copy the message to `link.host` in the link's stream, and send it from there. (4 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void receive_staged(const Link& link, double* data, int n) {
  // TASK 2: Receive the message into `link.host`, and bring it to `data`. (4 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void send_pipelined(const Link& link, const double* data, int n) {
  const int chunks = link.chunks_for(n);

  // Each turn starts one chunk's download, and sends the chunk before it.
  for (int turn = 0; turn <= chunks; ++turn) {
    if (turn < chunks) {
      const auto [first, count] = lab::split(n, chunks, turn);
      const Slot& slot = link.slots[turn % 2];

      // TASK 3: Start this chunk's copy into its slot, and mark its end with the slot's event. The
      // host must not wait. (3 lines)
      // BEGIN YOUR CODE

      // END YOUR CODE
    }
    if (turn > 0) {
      const std::size_t count = lab::split(n, chunks, turn - 1).count;
      const Slot& full = link.slots[(turn - 1) % 2];

      // TASK 4: Send the chunk in `full`. Wait for its copy, and not for the later one. (2 lines)
      // BEGIN YOUR CODE

      // END YOUR CODE
    }
  }
}

void receive_pipelined(const Link& link, double* data, int n) {
  const int chunks = link.chunks_for(n);
  for (int chunk = 0; chunk < chunks; ++chunk) {
    const auto [first, count] = lab::split(n, chunks, chunk);
    const Slot& next = link.slots[chunk % 2];

    // TASK 5: Receive this chunk into `next`, and start its upload. An earlier chunk may still be
    // leaving that slot. (5 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
  }
  CUDA_CHECK(cudaStreamSynchronize(link.stream));  // the last uploads
}

// The driver calls these two only if the MPI is CUDA-aware.

void send_direct(const Link& link, const double* data, int n) {
  // TASK 6: Give `data` itself to MPI, which knows nothing of the link's stream. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void receive_direct(const Link& link, double* data, int n) {
  // TASK 7: Let MPI write to `data` itself. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}
