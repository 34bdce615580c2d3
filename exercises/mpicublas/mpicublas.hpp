// What the driver calls in mpicublas.cu.
#pragma once

#include <vector>

#include "lab.hpp"
#include "resources/blas.hpp"

// A row-major matrix in device memory, or part of one: element (i, j) is data[i * stride + j].
// The sizes are int, as in cuBLAS and MPI.
struct Matrix {
  double* data;
  int rows;
  int cols;
  int stride;

  Matrix some_cols(int first, int count) const { return {data + first, rows, count, stride}; }
  Matrix some_rows(int first, int count) const {
    return {data + static_cast<std::size_t>(first) * stride, count, cols, stride};
  }
};

// One step of the distributed product: `width` columns of A times the same `width` rows of B.
struct Panel {
  int width;
  int a_owner;  // the rank in Grid::row that holds these columns of A
  int a_first;  // where they start in the owner's block; 0 on other ranks
  int b_owner;  // the rank in Grid::col that holds these rows of B
  int b_first;
};

// The ranks form a grid, and each holds one block of A, of B and of C.
struct Grid {
  MPI_Comm row;               // the ranks whose blocks of A and C have the same rows as mine
  MPI_Comm col;               // the ranks whose blocks of B and C have the same columns as mine
  std::vector<Panel> panels;  // at least one; together they cover the inner dimension
  int widest;                 // the largest Panel::width
};

// Starts c = a b + beta c on the handle's stream.
void multiply(cublasHandle_t blas, Matrix a, Matrix b, double beta, Matrix c);

// Sets this rank's block of C = A B. All ranks call it, with their blocks; a block may be empty.
void summa(cublasHandle_t blas, const Grid& grid, Matrix a, Matrix b, Matrix c);
