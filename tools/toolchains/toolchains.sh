#!/usr/bin/env bash
# toolchains.sh [NAME...]
# Installs each toolchain from conda-forge into .lab/toolchains, and tries the course with it.
set -euo pipefail
# shellcheck source=tools/make/conda.sh
source tools/make/conda.sh

declare -A packages=(
  [cuda12]="cuda-version=12 $conda_toolkit gxx=13 openmpi=5"
  [cuda13]="cuda-version=13 $conda_toolkit gxx=15 mpich=4"
  [clang]='clangxx=20 compiler-rt llvm-openmp gxx=13 openmpi=4'
)
libraries='cli11 nlohmann_json libarchive catch2'

refuse() {
  echo "$1" >&2
  exit 2
}

# step LABEL COMMAND... prints a row, and the end of the log after a failure.
step() {
  local start=$SECONDS verdict=PASS
  "${@:2}" >>"$log" 2>&1 </dev/null || verdict=FAIL
  printf '  %s %5d s  %s\n' $verdict $((SECONDS - start)) "$1"
  [[ $verdict == PASS ]] || { grep -vE '^  (compile|link) ' "$log" | tail -n 20 && echo "All of it is in $log" && return 1; }
}

try() (
  prefix=$PWD/.lab/toolchains/$1
  export BUILD=$BUILD/toolchains/$1
  log=$BUILD/toolchains.log
  mkdir -p "$BUILD" && : >"$log"
  echo "$1"
  read -ra wanted <<<"${packages[$1]} $libraries"
  step install conda_install "$prefix" "${wanted[@]}" || exit

  unset ACC_CXX CUDA_ARCH CUDA_HOME CXX MPICXX MPIEXEC NVCC
  export PATH=$prefix/bin:$PATH WERROR=1 LAB_SITE_LOADED=1
  [[ ! -x $prefix/bin/clang++ ]] || export CXX=clang++
  {
    "${CXX:-c++}" --version | head -n 1
    mpiexec --version | grep -m 1 '[0-9]'
    [[ ! -x $prefix/bin/nvcc ]] || nvcc --version | grep release
  } | tr -s ' ' | sed 's/^ */  /'

  if [[ -x $prefix/bin/nvcc ]]; then
    step 'compile everything for the GPU' make -k -f tools/make/build.mk -j"$(nproc)" BACKEND=gpu everything tests || exit
  fi
  step 'every solution passes on the emulator' make demo BACKEND=emulator &&
    step 'every starter fails, and the emulator names its mistakes' \
      make test BACKEND=emulator TESTS='[starters],[findings],[conformance],[instructions],[traffic],[roster]'
)

(($# > 0)) || set -- cuda12 cuda13 clang
for name in "$@"; do
  [[ -v packages[$name] ]] || refuse "TOOLCHAINS: there is no \"$name\". There are: ${!packages[*]}"
done
[[ -n $conda ]] || refuse 'This needs micromamba, mamba or conda on PATH.'
require_plain_path

status=0
for name in "$@"; do try "$name" || status=1; done
exit $status
