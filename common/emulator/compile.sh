#!/usr/bin/env bash
# compile.sh REWRITE SOURCE OBJECT COMPILER [FLAG...]
# Compiles a .cu file for the emulator: preprocess, rewrite, then compile with every load and store
# reported. -Og keeps each one where the source has it.
set -euo pipefail
rewrite=$1 source=$2 object=$3
shift 3

stem=${object%.o}
trap 'rm -f "$stem.ii" "$stem.log"' EXIT
export LC_ALL=C
compiler=("$@" -x c++ -Og -U_FORTIFY_SOURCE -Wno-unknown-pragmas)

status=0
{
  "${compiler[@]}" -E -D__CUDACC__ -include cuda_runtime.h -MMD -MP -MF "$stem.d" -MT "$object" \
    "$source" | "$rewrite" >"$stem.ii" &&
    "${compiler[@]}" -c -fsanitize=thread -fno-builtin-{memcpy,memmove,memset,memcmp} \
      -fno-optimize-sibling-calls "$stem.ii" -o "$object"
} 2>"$stem.log" || status=$?
cat "$stem.log" >&2
((status != 0)) || exit 0

# The compiler knows only that a name is missing. Say so where the name is one of CUDA's.
unknown='not (been )?declared|not name a|undeclared|unknown type|no (member|template)|No such file|not found|poisoned'
prefix='cu[A-Z]|cuda|cublas|cufft|curand|cusparse|cub/|CUBLAS_|nv[a-z]|nccl|thrust|cooperative_groups|mma|atomic|tex[12]D|tex3D|texture|half|__'
missing=$(sed -nE "/error: .*($unknown)/{ s/.*error: //; s/[;{].*//; s/.* named //; p }" "$stem.log" |
  grep -oE "(^|['\"])($prefix)[A-Za-z0-9_/.]*" | tr -d "'\"" | awk '!seen[$0]++' | head -3 | xargs || true)
if [[ -n $missing ]]; then
  echo "The emulator does not support ${missing// /, }. Check the spelling, or run this on a GPU."
  echo "docs/emulator.md lists what the emulator has."
fi >&2
exit "$status"
