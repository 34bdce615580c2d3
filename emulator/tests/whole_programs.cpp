// Programs of several files: with `make emulate`, and with their own Makefile or CMakeLists.txt.
#include "support/catch.hpp"
#include "support/shell.hpp"

namespace {

// Each rank prints 42 if the device code of two files, C, C++ and MPI have worked together. With an
// argument, host code makes a mistake. Its folders have names that the course's helpers have too.
class Project : public Scratch {
 public:
  Project() {
    for (const char* folder : {"common", "base"}) std::filesystem::create_directory(*this / folder);
    write_file(*this / "common/parts.h", R"(#include <cuda_runtime.h>
#ifdef __CUDACC__
extern __device__ int offsets[];
extern __constant__ int factor;
extern __managed__ int launches;
__device__ int scaled(int value);
template <class T> __device__ __noinline__ T twice(T value) { return value + value; }
#endif
void start_sum(int* out, int threads);
extern "C" int rank_of_world(void);
)");
    write_file(*this / "base/scale.cu", R"(#include <cstdio>
#include "parts.h"
static __device__ int own = 1;
__device__ int scaled(int value) {
  if (value < 0) printf("negative\n");
  return twice(value) * factor + own;
}
)");
    write_file(*this / "base/data.cu", R"(__device__ int offsets[2] = {3, 4};
__constant__ int factor;
__managed__ int launches;
)");
    write_file(*this / "base/sum.cu", R"(#include <cstdio>
#include "parts.h"
static __device__ int own = 1;
static __global__ void sum(int* out) {
  *out = scaled(offsets[1]) + own + threadIdx.x;
  printf("launch %d\n", twice(launches));
}
void start_sum(int* out, int threads) {
  const int five = FIVE;
  cudaMemcpyToSymbol(factor, &five, sizeof five);
  launches = 4;
  sum<<<1, threads>>>(out);
}
)");
    write_file(*this / "rank.c", R"(#include <cuda_profiler_api.h>
#include <mpi.h>
#include <nvToolsExt.h>
int rank_of_world(void) {
  int class = -1;
  nvtxMarkA("rank");
  MPI_Comm_rank(MPI_COMM_WORLD, &class);
  return class;
}
)");
    write_file(*this / "main.cpp", R"(#include <cublas_v2.h>
#include <mpi.h>
#include <cstdio>
#include <cstring>
#include "parts.h"
int main(int count, char** words) {
  MPI_Init(&count, &words);
  const char mistake = count > 1 ? *words[1] : ' ';
  int* out;
  cudaMallocHost(&out, sizeof(int));
  start_sum(out, mistake == 'k' ? 2 : 1);
  if (mistake != 'h' && mistake != 'm') cudaDeviceSynchronize();
  if (mistake == 'm') MPI_Bcast(out, 1, MPI_INT, 0, MPI_COMM_WORLD);
  const int value = *out;
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasDestroy(blas);
  std::printf("[%d on %d]\n", value, rank_of_world());
  MPI_Finalize();
}
)");
  }

  Outcome activated(const std::string& command) const {
    return shell("bash -c " +
                 quote("source " + quote(root_ / "emulator/activate.sh") + " && " + command));
  }

  Outcome run(const std::string& program, const std::string& mistake = "") const {
    return shell(
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_rmaps_base_oversubscribe=1 "
        "OMPI_MCA_plm_rsh_agent=false PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
        "PATH=\"$PATH\":" +
        quote(root_ / ".lab/env/bin") + " mpiexec -n 2 " + program + ' ' + mistake);
  }

  void check(const std::string& program) const {
    check_values(run(program));
    CHECK_THAT(run(program, "kernel").prose(), ContainsSubstring("`sum` launched at sum.cu:12") &&
                                                   ContainsSubstring("writes at sum.cu:5"));
    CHECK_THAT(run(program, "host").prose(), ContainsSubstring("main.cpp:14: emulator: finding"));
    CHECK_THAT(run(program, "mpi").prose(), ContainsSubstring("main.cpp:13: emulator: finding"));
  }

  static void check_values(const Outcome& outcome) {
    INFO(outcome.output);
    CHECK(outcome.status == 0);
    CHECK(outcome.count("Running on the emulator") == 1);
    CHECK(outcome.count("launch 8") == 2);
    CHECK(outcome.count("[42 on 0]") == 1);
    CHECK(outcome.count("[42 on 1]") == 1);
  }

 private:
  std::filesystem::path root_ = std::filesystem::current_path();
};

void require_success(const Outcome& outcome) {
  INFO(outcome.output);
  REQUIRE(outcome.status == 0);
}

}  // namespace

TEST_CASE("make emulate takes several files", "[emulate]") {
  const Project project;
  const std::string files = quote(project / "main.cpp") + ' ' + quote(project / "rank.c") + ' ';
  const auto emulate = [&](const std::string& kernels) {
    return shell(
        "make emulate NP=2 SRC=" + quote(files + quote(project / kernels)) + " CXXFLAGS=" +
        quote("-DFIVE=5 -I" + quote(project / "common") + " -lcuda -lcurand -lnvToolsExt"));
  };
  const Outcome outcome = emulate("base/*.cu");
  Project::check_values(outcome);
  CHECK(outcome.count("compile emulator/") == 0);
  CHECK_THAT(
      emulate("base/s*.cu").output,
      ContainsSubstring("offsets.device") && ContainsSubstring("__device__ function or variable"));
}

TEST_CASE("files that each have their own __constant__ variable are not joined", "[emulate]") {
  const Scratch scratch;
  const std::string shared =
      "#include <cstdio>\n__constant__ int own = VALUE;\n"
      "static __global__ void show() { printf(\"<%d>\", own); }\n";
  write_file(scratch / "a.cu", "#define VALUE 1\n" + shared + "void a() { show<<<1, 1>>>(); }");
  write_file(scratch / "b.cu",
             "#define VALUE 2\n" + shared +
                 "void a();\nint main() { a(); show<<<1, 1>>>(); cudaDeviceSynchronize(); }");
  CHECK_THAT(shell("make emulate SRC=" + quote(quote(scratch / "?.cu"))).output,
             ContainsSubstring("<1><2>"));
}

TEST_CASE("a file with no ordinary function runs its kernels", "[emulate]") {
  const Scratch scratch;
  write_file(scratch / "a.cu", R"(#include <cstdio>
namespace {
__device__ int value = 7;
__global__ void show() { printf("<%d>", value); }
const int status = (show<<<1, 1>>>(), cudaDeviceSynchronize());
}
)");
  write_file(scratch / "b.cu", "int main() {}");
  CHECK_THAT(shell("make emulate SRC=" + quote(quote(scratch / "?.cu"))).output,
             ContainsSubstring("<7>"));
}

TEST_CASE("a program reads the standard input, with OpenMP and with MPI", "[emulate]") {
  const Scratch scratch;
  write_file(scratch / "a.cu", R"(#include <cuda.h>
#include <omp.h>
#include <cstdio>
int main() {
  int threads = 0, ran = 0;
  scanf("%d", &threads);
#pragma omp parallel num_threads(threads) reduction(+ : ran)
  ++ran;
  printf("<%d>", ran);
}
)");
  for (const char* ranks : {"", " NP=1"}) {
    CHECK_THAT(shell("echo 3 | make emulate SRC=" + quote(scratch / "a.cu") + ranks).output,
               ContainsSubstring("<3>"));
  }
}

TEST_CASE("a project's own Makefile builds for the emulator", "[emulate]") {
  const Project project;
  write_file(project / "Makefile", R"make(CUDA_HOME ?= /usr/local/cuda
NVCC = $(CUDA_HOME)/bin/nvcc
NVFLAGS = -ccbin g++ -O3 -G -gencode arch=compute_60,code=sm_60 -arch=sm_70 -Xcompiler -fPIC,-Wall,-O3 \
  -Xcompiler '"-DFIVE=(2+3)"' -Xptxas -v -I common -I$(CUDA_HOME)/include
LIBS = -L$(CUDA_HOME)/lib64 -lcudart -lcublas
all: by_mpicxx by_nvcc with_shared
%.o: %.cu
	$(NVCC) $(NVFLAGS) -MMD -dc $< -o $@
libparts.a: base/data.o base/scale.o base/sum.o
	nvcc -lib $^ -o $@
device.o: libparts.a
	nvcc -arch=sm_70 -dlink $^ -o $@
main.o: main.cpp
	mpicxx -O3 -Werror -Icommon -I$(CUDA_HOME)/include -c $<
rank.o: rank.c
	mpicc -O2 -c $<
by_mpicxx: main.o rank.o device.o
	mpicxx $^ -L. -lparts $(LIBS) -o $@
by_nvcc: main.cpp rank.o libparts.a
	nvcc -ccbin mpicxx -Icommon $^ -lcublas -o $@
with_shared: main.o rank.o base/data.o base/scale.o base/sum.o
	nvcc -shared base/*.o -o libshared.so
	mpicxx main.o rank.o -L. -lshared '-Wl,-rpath,$$ORIGIN' -o $@
-include base/*.d
)make");
  require_success(project.activated("make -j2"));
  project.check("./by_mpicxx");
  project.check("./by_nvcc");
  project.check("./with_shared");
  CHECK(project.shell("make -q base/sum.o").status == 0);
  CHECK(project.shell("make -q -W common/parts.h base/sum.o").status == 1);

  CHECK_THAT(
      project.activated("LAB_IN_TOOLKIT=1 mpicc -c rank.c -I$CUDA_HOME/include && make by_mpicxx")
          .output,
      ContainsSubstring("rank.o was not compiled for the emulator"));

  // Past every stand-in, and with MPI's library first.
  require_success(project.activated(
      "LAB_IN_TOOLKIT=1 $(mpicxx -show | cut -d ' ' -f 1) -L$CUDA_HOME/lib64 -Wl,--no-as-needed "
      "$(mpicxx -show | grep -oE -- ' -(L|lmpi|Wl,-rpath)[^ ]*| -Wl,/[^ ]*') main.o rank.o "
      "base/*.o "
      "-lcudart -lcublas -o past"));
  CHECK_THAT(
      project.run("./past", "mpi").prose(),
      ContainsSubstring("main.cpp:13: emulator: finding") && ContainsSubstring("is not checked"));
}

TEST_CASE("a project's own CMakeLists.txt builds for the emulator", "[emulate]") {
  const Project project;
  write_file(project / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.18)
project(sum C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(MPI REQUIRED)
add_library(parts STATIC base/data.cu base/scale.cu base/sum.cu)
set_target_properties(parts PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "70;90")
target_include_directories(parts PUBLIC common)
target_compile_definitions(parts PRIVATE FIVE=5)
add_executable(sum main.cpp rank.c)
target_link_libraries(sum MPI::MPI_CXX MPI::MPI_C parts CUDA::cudart CUDA::cublas)
)");
  require_success(project.activated("cmake -B made -DCMAKE_BUILD_TYPE=Release"));
  // The build folder remembers the stand-ins.
  require_success(project.shell(
      "PATH=\"$PATH\":" + quote(std::filesystem::absolute(".lab/env/bin")) + " make -j2 -C made"));
  project.check("made/sum");
}

TEST_CASE("a build that calls NVIDIA's nvcc by its path is checked too", "[emulate]") {
  const Project project;
  require_success(project.activated(
      "source $CUDA_HOME/settings.sh && $real_nvcc -rdc=true -DFIVE=5 -Icommon -c base/*.cu && "
      "mpicxx -Icommon -c main.cpp && mpicc -c rank.c && $real_nvcc -ccbin mpicxx *.o -lcublas"));
  project.check("./a.out");
}

TEST_CASE("the shell gets its own compilers back", "[emulate]") {
  const Project project;
  const Outcome outcome = project.activated(
      "command -v nvcc && deactivate_emulator && echo \"<$CUDACXX>\" && ! echo \"$PATH\" | grep "
      "toolkit/bin");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, ContainsSubstring("toolkit") && ContainsSubstring("<>"));
}
