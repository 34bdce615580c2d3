// Jacobi's method on a field that is split over ranks, with all communication behind the kernels.
#include "jacobi.hpp"

#include <cmath>

// Sends the row `out` to rank `to`, and receives the row `in` from rank `from`.
void shift(const Slab& slab, const float* out, int to, float* in, int from) {
  // TASK 1: Do both in one call, so that no rank waits for another to stop sending. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

void exchange(const Slab& slab, float* field, cudaStream_t stream) {
  const Edges device = slab.edges_of(field);
  if (slab.cuda_aware) {
    // TASK 2: Once `stream` has finished the edge rows, shift them straight into the neighbours'
    // halos: up, and then down. (3 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
    return;
  }
  const Edges host = slab.staging;
  const auto copy_row = [&](float* to, const float* from) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, slab.cols * sizeof(float), cudaMemcpyDefault, stream));
  };

  // TASK 3: Do the same through the four rows of `host`. (7 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

cudaStream_t create_edge_stream() {
  cudaStream_t stream = nullptr;

  // TASK 4: Make `stream` non-blocking, with a greater priority than a plain stream. (4 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
  return stream;
}

void step(const Slab& slab, const Lanes& lanes, const float* from, float* to, double* sum) {
  // TASK 5: Each stream is about to read rows that the other wrote in the step before. Let each
  // wait for the other's event. (2 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE

  // TASK 6: Relax the top and the bottom row in one stream and the rest in the other, record both
  // events, and exchange the new edge rows meanwhile. (5 lines)
  // BEGIN YOUR CODE

  // END YOUR CODE
}

int solve(const Slab& slab, const Lanes& lanes, const Iteration& run) {
  const lab::Stream download;
  const lab::Event arrived;
  const auto finish_norm = [&](int of_step) {
    double total = 0;

    // TASK 7: Once `*run.host_sum` has `arrived`, add it up over all ranks into `total`. (2 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
    return run.norms[of_step] = std::sqrt(total);
  };

  int steps = 0;
  for (bool converged = false; steps < run.most_steps && !converged; ++steps) {
    step(slab, lanes, run.fields[steps % 2], run.fields[1 - steps % 2], run.sums + steps);

    // TASK 8: While this step runs, finish the norm of the step before, and set `converged`. Then
    // let `download` fetch this step's sum once that is complete, and record `arrived`. (6 lines)
    // BEGIN YOUR CODE

    // END YOUR CODE
  }
  finish_norm(steps - 1);
  return steps;
}
