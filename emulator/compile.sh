#!/usr/bin/env bash
# compile.sh SOURCE OBJECT NVCC HOST_COMPILER [FLAG...]
# Compiles a .cu file for the emulator. nvcc runs twice, side by side. One run is what a GPU would
# get, with every load and store of the host code reported. The other gives the kernels as the source
# has them. The object holds the PTX of both. With `-x c` or `-x c++` as the first flags, the file is
# host code alone.
set -euo pipefail
source=$1 object=$2 nvcc=$3 host=$4
shift 4
export LC_ALL=C
language=cu
[[ ${1:-} != -x ]] || { language=$2 && shift 2; }

# shellcheck source=emulator/reporting.sh
source "${0%/*}/reporting.sh"
choose_reporting "$host"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# nvcc hands file names to a shell, so it gets a plain one.
input=$source
if [[ $source == *[!a-zA-Z0-9_./-]* ]]; then
  input=$work/source.cu
  [[ $source == *\"* ]] && named="<$source>" || named="\"$source\""
  echo "#include $named" >"$input"
fi

compile=("$nvcc" -ccbin "$host" -forward-unknown-to-host-compiler -x "$language" -DCCCL_DISABLE_NVTX "$@")
[[ $language != cu ]] || compile+=(-lineinfo -include "${0%/*}/include/emulator/sized_copies.h")

# run_nvcc [FLAG...] leaves its messages in $work/log.
run_nvcc() {
  local status=0
  if [[ $language == cu ]]; then
    # Without -debug-compile, an unset variable takes the value that another path gives it. -G would keep
    # that too, but loses the lines of inlined calls.
    "${compile[@]}" "$@" -ptx -arch=compute_80 -Xcicc -O0,--Xopt,-debug-compile -w "$input" -o "$work/plain.ptx" &>"$work/plain.log" &
  fi
  "${compile[@]}" "$@" -c -gencode=arch=compute_80,code=sm_80 -Xptxas -O0 "${reporting[@]/#/-Xcompiler=}" --keep --keep-dir "$work" \
    -MMD -MP -MF "$work/headers" -MT "$object" "$input" -o "$work/host.o" 2>"$work/log" || status=$?
  [[ $language != cu ]] || wait $! || { ((status != 0)) || { cat "$work/plain.log" >>"$work/log" && status=1; }; }
  return $status
}

# A GPU's build always has --extended-lambda. That includes <functional>, which makes a short file take half
# as long again. So it is added only for a __device__ lambda, for the libraries that are used with one,
# or after an error: the lambda may be in a header, or the file may rely on <functional>.
status=0
if [[ $language != cu || "$*" == *extended-lambda* ]]; then
  run_nvcc || status=$?
elif grep -qE '\] *(\(.*\) *)?__(host|device)__|EXTENDED_LAMBDA|include *[<"](thrust|cub|cuda)/' -- "$source" || ! run_nvcc; then
  run_nvcc --extended-lambda || status=$?
fi
cat "$work/log" >&2
if ((status != 0)); then
  name_what_is_lacking "$work/log"
  exit $status
fi

# nvcc builds the names of static things from an id of the file: a hash, the file's name after its length,
# and an ending. That can differ between the two runs, as when it holds the number of the process.
give_plain_form_the_id() {
  [[ $1 =~ ^_[0-9a-f]{8}_([0-9]+)_ ]] && ! grep -qF "$1" "$work/plain.ptx" || return 0
  local start=${1:0:${#BASH_REMATCH[0]} + BASH_REMATCH[1] + 1} lead more letters script=''
  # In a name, the id comes after its length and one of these leads.
  for lead in _INTERNAL _GLOBAL__N_ _; do
    [[ $lead == _ ]] && more=0 || more=${#lead}
    for letters in {1..16}; do
      script+="s/$((more + ${#start} + letters))$lead${start}\w{$letters}/$((more + ${#1}))$lead$1/g;"
    done
  done
  sed -i -E "/$start/{$script}" "$work/plain.ptx"
}

# With -rdc, each name that device code shares with other files becomes a symbol of the object. So
# the linker fetches from a library what only a kernel calls, and refuses what nothing defines.
shared_names() {
  awk '
    /^\.(visible|weak|common|extern) / && !/\.shared/ {
      is_extern = $1 == ".extern"
      sub(/\.func +\([^)]*\)/, ""); sub(/\.attribute\([^)]*\)/, ""); sub(/ *[[(=;].*/, "")
      if (!is_extern) defined[$NF]
      else if ($NF !~ /^(vprintf|malloc|free|__assertfail|_*cu(da)?[A-Z].*|cnp.*|nvshmem_in_.*)$/) used[$NF]
    }
    END {
      print "asm(R\"(.pushsection .data"
      for (name in defined) printf ".weak %s.device\n%s.device: .byte 0\n", name, name
      for (name in used) if (!(name in defined)) printf ".balign 8\n.quad %s.device\n", name
      print ".popsection)\");"
    }' "$1"
}

if [[ $language == cu ]]; then
  name=${input##*/}
  name=$work/${name%.*}
  id=$(<"$name.module_id")
  give_plain_form_the_id "$id"
  separate=()
  if grep -q RegisterLinkedBinary "$name.cudafe1.stub.c"; then
    shared_names "$name.ptx" >"$work/names.h"
    separate=(-DSEPARATE_ID="$id" -include "$work/names.h")
  fi
  mv "$name.ptx" "$work/optimised.txt"
  mv "$work/plain.ptx" "$work/plain.txt"
  printf %s "${LAB_SOURCE_ROOT-$(pwd -P)}" >"$work/root.txt"
  "$host" -c -fPIC -Wa,-I"$work" -fno-lto "${separate[@]}" "${0%/*}/embed.cpp" -o "$work/code.o"
  ld -r "$work/code.o" "$work/host.o" -o "$work/whole.o"
else
  mv "$work/host.o" "$work/whole.o"
fi

# Under another name until it is whole, as in make/whole.sh.
mv "$work/whole.o" "$object.$$"
[[ $input == "$source" ]] || sed -i "s|$input||" "$work/headers"
mv -f "$work/headers" "${object%.o}.d"
mv -f "$object.$$" "$object"
