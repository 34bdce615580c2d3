// Jacobi's method on a field that is split over ranks: the problem of jacobi, graphs, nccl and
// nvshmem.
#pragma once

#include "lab.hpp"

// The four rows that an exchange touches.
struct Edges {
  float* halo_above;
  float* top;
  float* bottom;
  float* halo_below;
};

// One rank's part of the field. On the device it has the rows 0 to rows + 1: a halo, the rank's own
// rows, and another halo. The ranks form a ring, so a neighbour may be this rank itself.
struct Slab {
  int rows;           // at least 1
  int cols;           // the first and the last are walls, whose values stay
  std::size_t pitch;  // floats from one row to the next
  MPI_Comm comm;
  int above;
  int below;
  bool cuda_aware;  // MPI takes device pointers
  Edges staging;    // pinned
  int rows_above;   // of the rank above
  int most_rows;    // of any rank

  __host__ __device__ Edges edges_of(float* field) const {
    return {field, field + pitch, field + rows * pitch, field + (rows + 1) * pitch};
  }
};

// The streams of a step, both non-blocking, and an event for you to record in each.
struct Lanes {
  cudaStream_t edges;  // of a greater priority
  cudaStream_t interior;
  cudaEvent_t edges_done;
  cudaEvent_t interior_done;
};

struct Iteration {
  float* fields[2];  // the first holds the start, with its halos. They take turns
  int most_steps;    // at least 1
  double tolerance;
  double* sums;      // on the device: a zero for each step
  double* host_sum;  // pinned, for one value
  double* norms;     // on the host: for each step, the root of its sum over all ranks
};

// relax.cu has this. It launches a kernel in `stream` that makes the rows `first` to `last`
// of `to` from their neighbours in `from`, and adds the squares of the changes to `*sum`. With
// `last` before `first` it does nothing.
extern "C" void relax(const Slab& slab, const float* from, float* to, int first, int last,
                      double* sum, cudaStream_t stream);

// The same for the top and the bottom row, in one launch. In a slab of one row, it makes that row
// once.
extern "C" void relax_edges(const Slab& slab, const float* from, float* to, double* sum,
                            cudaStream_t stream);
