// The make commands, in a copy of the tree whose path has a space and an accent.
#include "support/checkout.hpp"

TEST_CASE("make rebuilds what a change touches, and nothing else") {
  const Checkout checkout;
  const std::string hello = "-n EX=hello SOLUTION=1 ";
  REQUIRE(checkout.make(hello).count("compile ") == 0);

  SECTION("flags, architecture and compiler") {
    NEED_NVCC();
    for (const char* change : {"CUDA_ARCH=sm_86", "CXXFLAGS=-g", "CXX=g++"}) {
      INFO(change);
      CHECK(checkout.make(hello + change).count("compile solutions/hello/hello.cu") == 1);
    }
    CHECK(checkout.make(hello + "CUDA_ARCH=8.0,90").output.find("code=sm_80 ") !=
          std::string::npos);
  }
  SECTION("a header") {
    checkout.shell("touch exercises/hello/hello.hpp");
    const Outcome outcome = checkout.make(hello);
    CHECK(outcome.count("compile solutions/hello/hello.cu") == 1);
    CHECK(outcome.count("compile exercises/hello/check/driver.cpp") == 1);
    CHECK(outcome.count("compile common/") == 0);
  }
  SECTION("a header, on the emulator") {
    checkout.shell("touch exercises/hello/hello.hpp");
    CHECK(checkout.make(hello + "BACKEND=emulator").count("compile solutions/hello/hello.cu") == 1);
  }
}

TEST_CASE("an exercise's folder takes the same commands without EX") {
  const Checkout checkout;
  const Outcome outcome = checkout.make("-s -C solutions/memcopy3 run ARGS='20;id *'");
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.output, ContainsSubstring("not \"20;id\""));
  REQUIRE(checkout.make("-C solutions/memcopy3").status == 0);
  CHECK_THAT(checkout.shell("cd solutions/memcopy3 && ./memcopy3 --help").output,
             ContainsSubstring("Usage: memcopy3"));
}

TEST_CASE("a file saved on Windows builds") {
  const Checkout checkout;
  checkout.shell(
      "{ printf '\\357\\273\\277'; sed 's/$/\\r/' solutions/hello/hello.cu; } >\"Zoé's.cu\"");
  const Outcome outcome = checkout.make("check EX=hello ANSWER=\"Zoé's.cu\"");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  CHECK(outcome.count("correct    PASS") == 1);
  CHECK(checkout.make("EX=hello ANSWER=\"Zoé's.cu\"").status == 0);
}

TEST_CASE("no command loses a learner's work") {
  const Checkout checkout;
  write_file(checkout / "exercises/hello/hello.cu", "mine");
  REQUIRE(checkout.make("starters").status == 0);
  CHECK(read_file(checkout / ".lab/saved/hello.1.cu") == "mine");

  write_file(checkout / "exercises/hello/hello.cu", "mine again");
  REQUIRE(checkout.make("clean").status == 0);
  CHECK(read_file(checkout / "exercises/hello/hello.cu") == "mine again");
  CHECK(read_file(checkout / ".lab/saved/hello.1.cu") == "mine");
  CHECK_FALSE(std::filesystem::exists(checkout / "build/gpu"));
  CHECK_FALSE(std::filesystem::exists(checkout / "build/emulator"));
}

TEST_CASE("a wrong make variable is named") {
  const auto [words, message] = GENERATE(table<std::string, std::string>({
      {"check", "Name an exercise, as in: make check EX=hello"},
      {"run EX=Hello", "There is no exercise \"Hello\". The course has: hello"},
      {"EX=hello SOLUTION=yes", "SOLUTION is \"yes\""},
      {"EX=hello BACKEND=cpu", "BACKEND is \"cpu\""},
      {"run EX=hello SOLUTION=1 BACKEND=emulator GPUS=17",
       "GPUS must be a whole number from 1 to 16"},
      {"reset", "Name an exercise, as in: make reset EX=hello"},
      {"hint EX=hello TASK=4", "TASK must be a number from 1 to 3"},
      {"pack STUDENT=../x", "STUDENT becomes part of a file's name"},
      {"handout EXERCISES=hello,Dot", "there is no exercise \"Dot\""},
      {"handout SITE=none", "there is no file \"none\""},
      {"grade SUBMISSIONS=docs", "Name both folders"},
      {"grade SUBMISSIONS=README.md REPORT=/none", "README.md is no folder"},
      {"emulate", "Name a file, as in: make emulate SRC="},
      {"emulate SRC=none.cu", "there is no file \"none.cu\""},
      {"emulate SRC=docs", "there is no file \"docs\""},
      {"EX=hello ANSWER=none.cu", "there is no file 'none.cu'"},
      {"EX=hello MPICXX=none", "Cannot find none. Load an MPI module"},
      {"EX=hello NVCC= CUDA_HOME=/none", "Cannot find /none/bin/nvcc"},
  }));
  const Outcome outcome = shell("make " + words);
  CHECK(outcome.status != 0);
  CHECK_THAT(outcome.output, ContainsSubstring(message));
}

TEST_CASE("a build that is killed halfway through a file recovers") {
  const Checkout checkout;
  const std::string target = GENERATE("exercises/hello/check/driver.cpp.o",
                                      "solutions/hello/hello.o", "solutions/hello/hello");
  write_file(checkout / "mpicxx", R"sh(#!/bin/sh
    "$REAL" "$@" || exit
    for word; do [ "$before" != -o ] || output=$word; before=$word; done
    case $output in *$VICTIM|*$VICTIM.[0-9]*) truncate -s 100 "$output"; kill -s KILL 0; esac)sh");
  checkout.shell("chmod +x mpicxx; rm build/emulator/" + target);
  const std::string make = "-j1 check EX=hello SOLUTION=1 BACKEND=emulator";
  const std::string with = "REAL=$(command -v mpicxx) PATH=$PWD:$PATH VICTIM=";
  REQUIRE(checkout.make(make, with + target + " setsid -w").count("PASS") == 0);
  CHECK_THAT(checkout.make(make).output, ContainsSubstring("correct    PASS"));
}

TEST_CASE("by default, CUDA 12 leaves out the GPUs that have no atomicAdd for doubles") {
  NEED_NVCC();
  const Checkout checkout;
  write_file(checkout / "nvcc", R"sh(#!/bin/sh
    [ "$1" != --list-gpu-arch ] || exec printf 'compute_%s\n' 50 52 60 75 90 100)sh");
  checkout.shell("chmod +x nvcc");
  const Outcome outcome = checkout.make("-n EX=hello BACKEND=gpu CUDA_ARCH= NVCC=./nvcc");
  CHECK_THAT(outcome.output, ContainsSubstring("code=sm_60 ") &&
                                 ContainsSubstring("code=sm_100 ") && !ContainsSubstring("sm_5") &&
                                 !ContainsSubstring("all-major"));
}

// The stand-in is laid out as conda's nvcc is, and like it puts another g++ first on PATH.
TEST_CASE("conda's nvcc leaves the MPI wrapper its own compiler") {
  NEED_NVCC();
  if (shell("mpicxx -show | grep '^g++ '").status != 0) SKIP("this MPI does not look for g++");
  const Checkout checkout;
  write_file(checkout / "env/conda-meta/history", "");
  write_file(checkout / "env/bin/g++", "#!/bin/sh\necho another compiler >&2; exit 1\n");
  write_file(checkout / "env/bin/nvcc",
             "#!/bin/sh\nPATH=$PWD/env/bin:$PATH exec \"$REAL\" \"$@\"\n");
  checkout.shell("chmod +x env/bin/*");
  const Outcome outcome =
      checkout.make("-f tools/make/build.mk BACKEND=gpu NVCC=env/bin/nvcc build/gpu/toolchain",
                    "REAL=$(command -v \"${NVCC:-nvcc}\")");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
}

// An object of the library, and one of the emulator. `make toolchains` tries the whole course.
TEST_CASE("clang takes the flags of the emulator's first build") {
  if (shell("command -v clang++").status != 0) SKIP("there is no clang++");
  const Checkout checkout;
  const Outcome outcome = checkout.make(
      "-f tools/make/build.mk BACKEND=emulator CXX=clang++ BUILD=build/clang "
      "build/clang/emulator/base/text/format.cpp.o build/clang/emulator/parts/emulator/nccl.cpp.o");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  CHECK(outcome.count("  compile ") == 2);
}

TEST_CASE("make -j compiles several files at once") {
  const Checkout checkout;
  write_file(checkout / "mpicxx", R"sh(#!/bin/sh
    case $* in *hello/check/driver.cpp.o*|*runtime/helpers/parallel.cpp.o*)
      case $* in *' -c '*) touch "busy.$$"
        for try in $(seq 100); do [ "$(ls busy.* | wc -l)" = 1 ] || { touch met; break; }; sleep 0.1; done
        [ -e met ] || rm "busy.$$"
      esac
    esac
    exec "$REAL" "$@")sh");
  checkout.shell(
      "chmod +x mpicxx; cd build/emulator; "
      "rm exercises/hello/check/driver.cpp.o common/runtime/helpers/parallel.cpp.o");
  const Outcome outcome = checkout.make("-j3 EX=hello SOLUTION=1 BACKEND=emulator CACHE=",
                                        "REAL=$(command -v mpicxx) PATH=$PWD:$PATH");
  INFO(outcome.output);
  CHECK(outcome.status == 0);
  CHECK(checkout.shell("test -e met").status == 0);
}
