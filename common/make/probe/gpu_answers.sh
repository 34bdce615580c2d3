#!/usr/bin/env bash
# gpu_answers.sh BUILD
# Succeeds if the driver offers this process a GPU. It needs no CUDA toolkit.
set -euo pipefail
probe=$1/gpu_answers
source=${0%.sh}.cpp

if [[ ! $probe -nt $source ]]; then
  mkdir -p "$1"
  "$(command -v c++ || echo "${MPICXX:-mpicxx}")" "$source" -ldl -o "$probe.$$"
  mv "$probe.$$" "$probe"
fi
exec timeout 60 "$probe"
