// Matrix products with cuBLAS: on one GPU, then over a grid of ranks (SUMMA).
#include "mpicublas.hpp"

void multiply(cublasHandle_t blas, Matrix a, Matrix b, double beta, Matrix c) {
  if (c.rows == 0 || c.cols == 0) return;
  const double alpha = 1;

  // TASK 1: Call cublasDgemm for c = alpha a b + beta c. It expects column-major matrices and
  // these are row-major. Copy and transpose nothing. (2 lines)
  // BEGIN SOLUTION
  CUBLAS_CHECK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, c.cols, c.rows, a.cols, &alpha, b.data,
                           b.stride, a.data, a.stride, &beta, c.data, c.stride));
  // END SOLUTION
}

// Carries panels along a row or a column of the grid. They go through the host, so any MPI will do.
class Courier {
 public:
  Courier(MPI_Comm comm, std::size_t capacity) : comm_(comm) {
    MPI_CHECK(MPI_Comm_rank(comm, &rank_));
    MPI_CHECK(MPI_Comm_size(comm, &ranks_));
    if (ranks_ == 1) return;
    host_ = lab::PinnedBuffer<double>(capacity);
    device_ = lab::DeviceBuffer<double>(capacity);
  }

  // Returns the owner's `panel` on every rank, ready once `stream` gets there. On the other ranks,
  // only the shape of `panel` means anything.
  Matrix broadcast(Matrix panel, int owner, cudaStream_t stream) {
    const int count = panel.rows * panel.cols;
    if (ranks_ == 1 || count == 0) return panel;
    const std::size_t row_bytes = panel.cols * sizeof(double);

    // TASK 2: On the owner, pack the panel's rows into `host_` with a 2-D copy on `stream`. Once
    // they are there, broadcast `host_` over `comm_`. (6 lines)
    // BEGIN SOLUTION
    if (rank_ == owner) {
      CUDA_CHECK(cudaMemcpy2DAsync(host_, row_bytes, panel.data, panel.stride * sizeof(double),
                                   row_bytes, panel.rows, cudaMemcpyDeviceToHost, stream));
      CUDA_CHECK(cudaStreamSynchronize(stream));
    }
    MPI_CHECK(MPI_Bcast(host_, count, MPI_DOUBLE, owner, comm_));
    // END SOLUTION

    if (rank_ == owner) return panel;
    CUDA_CHECK(
        cudaMemcpyAsync(device_, host_, count * sizeof(double), cudaMemcpyHostToDevice, stream));
    return {device_, panel.rows, panel.cols, panel.cols};
  }

 private:
  MPI_Comm comm_;
  int rank_ = 0;
  int ranks_ = 1;
  lab::PinnedBuffer<double> host_{0};
  lab::DeviceBuffer<double> device_{0};
};

void summa(cublasHandle_t blas, const Grid& grid, Matrix a, Matrix b, Matrix c) {
  // Two of everything: one panel travels while the one before it is multiplied.
  const std::size_t widest = grid.widest;
  Courier for_a[2] = {{grid.row, a.rows * widest}, {grid.row, a.rows * widest}};
  Courier for_b[2] = {{grid.col, b.cols * widest}, {grid.col, b.cols * widest}};
  const lab::Event multiplied[2];
  const lab::Event arrived;
  const lab::Stream transfer;
  const lab::Stream compute;

  // TASK 3: Make cuBLAS work on `compute`. (1 line)
  // BEGIN SOLUTION

  // END SOLUTION

  for (std::size_t step = 0; step < grid.panels.size(); ++step) {
    const Panel& panel = grid.panels[step];
    const std::size_t slot = step % 2;

    // TASK 4: This slot's buffers are about to be refilled. Make the host wait for the product
    // that last used them, and not for the one that runs now. (1 line)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaEventSynchronize(multiplied[slot]));
    // END SOLUTION

    const Matrix a_part = a.some_cols(panel.a_first, panel.width);
    const Matrix b_part = b.some_rows(panel.b_first, panel.width);
    const Matrix a_panel = for_a[slot].broadcast(a_part, panel.a_owner, transfer);
    const Matrix b_panel = for_b[slot].broadcast(b_part, panel.b_owner, transfer);

    // TASK 5: Once the panels have arrived, add their product to `c`, and record this slot's event
    // after it. `c` starts with rubbish in it. The host must not wait. (4 lines)
    // BEGIN SOLUTION
    CUDA_CHECK(cudaEventRecord(arrived, transfer));
    CUDA_CHECK(cudaStreamWaitEvent(compute, arrived));
    multiply(blas, a_panel, b_panel, step == 0 ? 0 : 1, c);
    CUDA_CHECK(cudaEventRecord(multiplied[slot], compute));
    // END SOLUTION
  }
  CUDA_CHECK(cudaStreamSynchronize(compute));
}
