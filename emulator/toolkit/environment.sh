#!/usr/bin/env bash
# Builds the stand-in toolkit, and prints the commands that make a shell use it. For activate.sh.
set -euo pipefail
root=$(realpath "${0%/*}/../..")
toolkit=$(MAKEFLAGS='' make -s --no-print-directory -C "$root" toolkit | tail -n 1)
# shellcheck source=emulator/toolkit/flags.sh
source "$root/emulator/toolkit/flags.sh"

# A Makefile cannot use a CUDA_HOME with a space in it.
home=$toolkit
if [[ $toolkit == *[!a-zA-Z0-9_./+-]* ]]; then
  read -r sum _ < <(cksum <<<"$toolkit")
  home=${XDG_CACHE_HOME:-$HOME/.cache}/mpi-cuda-lab/toolkit-$sum
  mkdir -p "${home%/*}"
  ln -sfn "$toolkit" "$home"
fi

quoted() { printf "'%s'" "${1//\'/\'\\\'\'}"; }

undo='unset LAB_DEACTIVATE'
change() {
  if [[ -v $1 ]]; then undo+="; export $1=$(quoted "${!1}")"; else undo+="; unset $1"; fi
  echo "export $1=$(quoted "$2")"
}

# What set-up has installed comes last, as it does for the course.
path=$home/bin:$PATH
[[ ! -d $root/.lab/env/bin ]] || path+=:$root/.lab/env/bin
change PATH "$path"
for name in CUDA_HOME CUDA_PATH CUDA_ROOT CUDAToolkit_ROOT; do change $name "$home"; done
change CUDACXX "$home/bin/nvcc"
[[ ! -v NVCC ]] || change NVCC "$home/bin/nvcc"
change LIBRARY_PATH "$home/lib64${LIBRARY_PATH:+:$LIBRARY_PATH}"

# stand_in_for COMPILER writes one, and prints its path.
stand_in_for() {
  read -r sum _ < <(cksum <<<"$1")
  write_stand_in "$toolkit/named/$sum/${1##*/}" host.sh "$1"
  echo "$home/named/$sum/${1##*/}"
}

# Modules and conda name compilers by their paths, or by names that have no stand-in yet.
for name in CC CXX MPICC MPICXX; do
  read -r compiler flags <<<"${!name:-}"
  [[ -n $compiler && ($compiler == */* || ! -e $toolkit/bin/$compiler) && $compiler != ?(*/)ccache ]] || continue
  change $name "$(stand_in_for "$compiler")${flags:+ $flags}"
done

# conda's nvcc puts its own compilers first on PATH. A build that calls it by its path would miss the
# stand-ins, so it and the MPI wrappers are given one by name.
# shellcheck source=/dev/null
source "$toolkit/settings.sh"
# shellcheck disable=SC2154 # settings.sh has the variables
if [[ -d ${real_nvcc%/*}/../conda-meta ]]; then
  for name in NVCC_CCBIN OMPI_CXX MPICH_CXX; do change $name "$(stand_in_for "$behind_mpicxx")"; done
  [[ ! -v NVCC_PREPEND_FLAGS ]] || change NVCC_PREPEND_FLAGS "${NVCC_PREPEND_FLAGS//-ccbin=+([! ])/}"
fi
echo "export LAB_DEACTIVATE=$(quoted "$undo")"
