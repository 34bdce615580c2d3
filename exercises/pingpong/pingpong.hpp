// What the driver calls in pingpong.cu. A message is n >= 1 doubles at `data`, on the device. One
// rank calls a function that sends it, and its peer the matching one that receives it.
//
// On entry, work in the link's stream may still be using `data`: it writes the message, or is not
// yet done with the receiver's buffer. On return, the function's own copies have to be complete.
#pragma once

#include "lab.hpp"

struct Slot {
  double* host;        // pinned, with room for one chunk
  cudaEvent_t copied;  // for you to record after a copy to or from `host`
};

struct Link {
  MPI_Comm comm;
  int peer;
  cudaStream_t stream;  // non-blocking
  double* host;         // pinned, with room for the whole message
  Slot slots[2];
  int chunk;  // the doubles that a slot holds

  int chunks_for(int n) const { return static_cast<int>(lab::groups_for(n, chunk)); }
};

void send_staged(const Link& link, const double* data, int n);
void receive_staged(const Link& link, double* data, int n);

// With the copies hidden behind the messages.
void send_pipelined(const Link& link, const double* data, int n);
void receive_pipelined(const Link& link, double* data, int n);

// For a CUDA-aware MPI.
void send_direct(const Link& link, const double* data, int n);
void receive_direct(const Link& link, double* data, int n);
