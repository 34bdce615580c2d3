#!/usr/bin/env bash
# host.sh TOOLKIT COMPILER [ARGUMENT...]
# Stands in for g++, mpicxx and the like. What it compiles reports every load and store, and what it
# links gets the emulator in place of NVIDIA's libraries.
# shellcheck disable=SC2154 # settings.sh has the variables
set -euo pipefail
toolkit=$1 compiler=$2
shift 2
is_inner=${LAB_IN_TOOLKIT:-}
# shellcheck source=emulator/toolkit/flags.sh
source "$toolkit/emulator/toolkit/flags.sh"
enter_toolkit
[[ -z $is_inner ]] || exec "$compiler" "$@"
# shellcheck source=/dev/null
source "$toolkit/settings.sh"
# shellcheck source=emulator/reporting.sh
source "$toolkit/emulator/reporting.sh"

# A build that calls NVIDIA's nvcc by its path still gets its host compiler from PATH. So when that nvcc
# comes to make the object, the stand-in makes it instead, from the same command line.
take_over_from_nvcc() {
  local process=$PPID words source
  while ((process > 1)) && [[ $(readlink "/proc/$process/exe") != */nvcc ]]; do
    process=$(awk '$1 == "PPid:" { print $2 }' "/proc/$process/status")
  done
  ((process > 1)) || return 0
  mapfile -d '' words <"/proc/$process/cmdline"
  source=$(sed -nE '/^# [0-9]+ "/ { s/^# [0-9]+ "(.*)".*/\1/p; q; }' "$1")
  unset LAB_IN_TOOLKIT
  "$toolkit/bin/nvcc" --only "$source" "$2" "${words[@]:1}"
  # Its device link would otherwise find code for another architecture.
  exec objcopy --rename-section={__nv_relfatbin,__nv_module_id,.nv_fatbin}=.rodata.unused --rename-section=.nvFatBinSegment=.data.unused "$2"
}
for ((at = 1; at + 2 <= $#; ++at)); do
  if [[ ${!at} == *.cudafe1.cpp && ${*:at+1:1} == -o ]]; then take_over_from_nvcc "${!at}" "${*:at+2:1}"; fi
done

given=("$@") kept=() links=true has_input=false is_library=false
while (($# > 0)); do
  word=$1
  shift
  case $word in
    -show | -showme* | --showme* | -compile[-_]info | -link[-_]info | --version | -print-* | -dump*)
      exec "$compiler" "${given[@]}"
      ;;
    @*)
      if [[ -f ${word#@} ]]; then
        mapfile -d '' more < <(xargs -r printf '%s\0' <"${word#@}")
        set -- "${more[@]}" "$@"
        continue
      fi
      ;;
    -o | -x | -MF | -MT | -MQ | -include | -Xlinker | -Xpreprocessor | -Xassembler | -Xclang | -mllvm)
      kept+=("$word" "${@:1:1}")
      shift || true
      continue
      ;;
    -I | -isystem | -l)
      word+=${1:-}
      shift || true
      ;;
    -c | -S | -E | -M | -MM | -r | -fsyntax-only) links=false ;;
    -shared) is_library=true ;;
    -Wl,--start-group | -Wl,--end-group) continue ;; # all is in one group below
    - | [!-]*) has_input=true ;;
  esac
  [[ $word != @(-I|-isystem)* ]] || ! is_toolkit_folder "${word#@(-I|-isystem)}" || continue
  is_unfit "$word" || is_nvidia_library "$word" || kept+=("$word")
done
$has_input || exec "$compiler" "${given[@]}"

choose_reporting "$compiler"
if [[ ${reporting[*]} == *-mllvm* ]]; then
  reporting+=(-fno-sanitize-link-runtime -Qunused-arguments)
else
  reporting=("${reporting[@]/#-fsanitize=thread/-specs=$toolkit/reporting.specs}")
fi
# Messages pass over the lines of headers that were reached through bin/.., as nvcc reaches its own.
flags=("${kept[@]}" "${reporting[@]}" -I"$toolkit/bin/../include" -DCCCL_DISABLE_NVTX "${real_includes[@]/#/-idirafter}")
$links || exec "$compiler" -gdwarf-4 -g1 "${flags[@]}"

for word in "${kept[@]}"; do
  [[ $word == *.o && -f $word ]] || continue
  symbols=$(nm "$word" 2>/dev/null) || continue
  [[ $symbols != *' T '* || $symbols == *__tsan_init* ]] ||
    echo "emulator: $word was not compiled for the emulator, so its code is not checked. If it is from an" \
      "earlier build, remove it. If the build names a compiler by its path, name it without one." >&2
done

# The emulator comes first, so that the program calls its MPI functions. The group lets a kernel call
# a function of any library on the line, as a device link does. MPI itself comes last: where mpi.h needs
# no flag, as with conda, CMake finds MPI_Init in the emulator and concludes that MPI needs no library.
first=('-Wl,--no-as-needed' "${parts[@]}" "${wrapped[@]/#__wrap_/-Wl,--wrap=}" -pthread)
! $is_library || first+=('-Wl,--wrap=__tsan_init')
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
"$compiler" -gdwarf-4 -g1 "${first[@]}" -Wl,--start-group "${flags[@]}" -Wl,--end-group "${mpi_libraries[@]}" -ldl 2>"$log" || status=$?
cat "$log" >&2
if ((status != 0)); then
  name_what_is_lacking "$log"
  ! grep -q 'undefined.*\.device' "$log" ||
    echo 'A name that ends in ".device" is a __device__ function or variable. Link the file that defines it, compiled with -dc.' >&2
  ! grep -q 'undefined.*__cudaRegisterLinkedBinary' "$log" ||
    echo 'An object file was compiled for a GPU. Remove the old build, as with "make clean", and build again.' >&2
fi
exit $status
