// `make emulate`.
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

// For the source `text` in a file of an awkward name.
Outcome emulate(const std::string& text, const std::string& settings = "") {
  const Scratch scratch;
  const std::filesystem::path file = scratch / "Zoé's $first; (try).CU";
  write_file(file, text);
  write_file(
      scratch / "local.cuh",
      "#define RUN(k, p) k<<<1, 2>>>(p)\n__global__ void clash(int* p) { *p = threadIdx.x; }\n");
  return shell("make emulate SRC=" + quote(file) + ' ' + settings);
}

}  // namespace

TEST_CASE("a correct program runs without CUDA's header, and gets its arguments", "[emulate]") {
  const Outcome outcome = emulate(
      "\xef\xbb\xbf#include <cstdio>\r\n__global__ void k(char c) { printf(\"%c%g\\n\", c, "
      "sqrtf(4)); }\r\n"
      "int main(int n, char** words) { k<<<1, 1>>>(*words[2]); cudaDeviceSynchronize(); return n - "
      "3; }\r\n",
      "ARGS='a *'");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  CHECK(outcome.count("*2\nemulator: no findings") == 1);
}

TEST_CASE("a finding has the lines of the file and of its headers", "[emulate]") {
  const Outcome outcome = emulate(
      "#include \"local.cuh\"\nint main() {\n  int* p;\n  cudaMalloc(\n&p, 4);\n  RUN(clash, "
      "p);\n}\n");
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.prose(), ContainsSubstring("launched at Zoé's $first; (try).CU:6.") &&
                                  ContainsSubstring("writes at local.cuh:2") &&
                                  !ContainsSubstring("no findings"));
}

TEST_CASE("a program may have its own copy of std::string", "[emulate]") {
  const std::string program = R"cu(#include "local.cuh"
#include <cublas_v2.h>
#include <string>
template class std::basic_string<char>;
int main(int words, char**) {
  cublasHandle_t blas;
  cublasCreate(&blas);
  int* p;
  cudaMalloc(&p, 4);
  if (words > 1) RUN(clash, p);
  cudaFree(p);
  cublasDestroy(blas);
})cu";
  CHECK_THAT(emulate(program, "CXXFLAGS=-std=c++20").prose(), ContainsSubstring("no findings"));
  CHECK_THAT(emulate(program, "CXXFLAGS=-D_GLIBCXX_ASSERTIONS ARGS=clash").prose(),
             ContainsSubstring("writes at local.cuh:2"));
}

TEST_CASE("a __device__ lambda behind a macro compiles, with no error shown", "[emulate]") {
  const Outcome outcome = emulate(R"cu(#include <cstdio>
#define ON_GPU __device__
template <class F> __global__ void call(F f) { f(); }
int main() {
  const int n = std::plus<int>()(40, 2);
  call<<<1, 1>>>([=] ON_GPU() { printf("[%d]", n); });
  cudaDeviceSynchronize();
})cu");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  CHECK(outcome.count("[42]") == 1);
  CHECK(outcome.count("error") == 0);
}

TEST_CASE("the program's own failure is passed on", "[emulate]") {
  const Outcome outcome = emulate("int main() { return 7; }");
  CHECK_THAT(outcome.output, ContainsSubstring("Error 7") && !ContainsSubstring("no findings"));
}

TEST_CASE("an MPI program gets its ranks and GPUs", "[emulate]") {
  const Outcome outcome = emulate(
      "#include <cstdio>\n#include <mpi.h>\n#include <mpi-ext.h>\nint main() { MPI_Init(0, 0); int "
      "ranks, gpus; "
      "MPI_Comm_size(MPI_COMM_WORLD, &ranks);"
      "cudaGetDeviceCount(&gpus); printf(\"[%d %d %d]\", ranks, gpus, MPIX_Query_cuda_support()); "
      "MPI_Finalize(); }",
      "NP=3 GPUS=2 CUDA_AWARE=0");
  INFO(outcome.output);
  CHECK(outcome.count("[3 2 0]") == 3);
}

TEST_CASE("what the emulator lacks is named", "[emulate]") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"int main() { cudaGraphicsMapResources(0, nullptr); }",
       "does not support cudaGraphicsMapResources"},
      {"__global__ void k() {\nasm volatile(\"pmevent 1;\"); }\nint main() { k<<<1, 1>>>(); }",
       ".CU:2: emulator: cannot go on\n  The emulator does not support the PTX instruction "
       "`pmevent`"},
  }));
  const Outcome outcome = emulate(text);
  CHECK_THAT(outcome.output, ContainsSubstring(words) && ContainsSubstring("Error 3"));
}

TEST_CASE("a part of a library that the emulator lacks is named", "[emulate]") {
  CHECK_THAT(emulate("#include <cublas_v2.h>\nauto* f = cublasSrotmg;").output,
             ContainsSubstring("does not support cublasSrotmg"));
  CHECK_THAT(emulate("#include <cuda.h>\nint main() { cuMemExportToShareableHandle(0, 0, {}, 0); }")
                 .output,
             ContainsSubstring("does not support cuMemExportToShareableHandle"));
  CHECK_THAT(emulate("#include <cufft_of_tomorrow.h>").output,
             ContainsSubstring("does not support cufft_of_tomorrow.h"));
}

TEST_CASE("what nvcc refuses fails with its message, once", "[emulate]") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"int main() {\n  return count;\n}", ".CU(2): error: identifier \"count\" is undefined"},
      {"void f() {}\n__global__ void k() { f(); }", "calling a __host__ function"},
      {"__global__ void k(int* p) { __shared__ int t[20000]; t[*p] = 1; *p = t[p[1]]; }",
       "uses too much shared data"},
  }));
  const Outcome outcome = emulate(text);
  INFO(outcome.output);
  CHECK(outcome.status != 0);
  CHECK(outcome.count(words) == 1);
}
