// Every panel has buffers of its own, so nothing is refilled. A kernel packs it into pinned memory,
// and the default stream's rules take the place of events.
#include "mpicublas.hpp"

#include <deque>

void multiply(cublasHandle_t blas, Matrix a, Matrix b, double beta, Matrix c) {
  const double one = 1;
  for (const int half : {0, 1}) {
    const lab::Range rows = lab::split(c.rows, 2, half);
    if (rows.count == 0 || c.cols == 0) continue;
    const auto count = static_cast<int>(rows.count);
    CUBLAS_CHECK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, c.cols, count, a.cols, &one, b.data,
                             b.stride, a.data + rows.first * a.stride, a.stride, &beta,
                             c.data + rows.first * c.stride, c.stride));
  }
}

__global__ void pack(Matrix panel, double* packed) {
  for (int col = threadIdx.x; col < panel.cols; col += blockDim.x) {
    packed[blockIdx.x * panel.cols + col] =
        panel.data[std::size_t{blockIdx.x} * panel.stride + col];
  }
}

struct Copy {
  Copy(Matrix panel, int owner, MPI_Comm comm, cudaStream_t stream)
      : host(panel.rows * panel.cols),
        device(host.size()),
        view{device, panel.rows, panel.cols, panel.cols} {
    if (host.size() == 0) return;
    int rank = 0;
    MPI_CHECK(MPI_Comm_rank(comm, &rank));
    if (rank == owner) pack<<<panel.rows, 64, 0, stream>>>(panel, host);
    CUDA_CHECK(cudaStreamSynchronize(stream));
    MPI_CHECK(MPI_Bcast(host, static_cast<int>(host.size()), MPI_DOUBLE, owner, comm));
    CUDA_CHECK(cudaMemcpyAsync(device, host, host.bytes(), cudaMemcpyHostToDevice, stream));
  }

  lab::PinnedBuffer<double> host;
  lab::DeviceBuffer<double> device;
  Matrix view;
};

void summa(cublasHandle_t blas, const Grid& grid, Matrix a, Matrix b, Matrix c) {
  const lab::Stream transfer(cudaStreamDefault);
  std::deque<Copy> copies;
  CUDA_CHECK(cudaMemset2D(c.data, c.stride * sizeof(double), 0, c.cols * sizeof(double), c.rows));
  for (auto panel = grid.panels.rbegin(); panel != grid.panels.rend(); ++panel) {
    const Matrix right = copies
                             .emplace_back(b.some_rows(panel->b_first, panel->width),
                                           panel->b_owner, grid.col, transfer)
                             .view;
    const Matrix left = copies
                            .emplace_back(a.some_cols(panel->a_first, panel->width), panel->a_owner,
                                          grid.row, transfer)
                            .view;
    multiply(blas, left, right, 1, c);
  }
  CUDA_CHECK(cudaDeviceSynchronize());
}
