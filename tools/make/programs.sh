#!/usr/bin/env bash
# programs.sh BACKEND TWINS "FOLDER..." MAKE...
# Builds the program of the answer in each FOLDER. If TWINS is not empty, each also gets its twin for
# the emulator, from the same text. A twin that cannot be built fails nothing: it is removed, and
# TWIN.why tells the check what to say.
set -euo pipefail
backend=$1 with_twins=$2 make=("${@:4}")
read -ra folders <<<"$3"
declare -A sum=() # of each folder's text, as the build began
edited=()

program_in() { echo "$BUILD/$1/$2/${2##*/}"; }

# The copy of an ANSWER is in the build folder.
is_copy() { [[ $1 == answers/* ]]; }
source_in() { if is_copy "$2"; then echo "$(program_in "$1" "$2").cu"; else echo "$2/${2##*/}.cu"; fi; }
sum_in() { common/driver/answer/answer_sum.sh "$(source_in "$backend" "$1")" 2>/dev/null || echo unreadable; }

# A program holds the sum of its text. Dates can mislead: a file may be saved while it is compiled,
# or be replaced by an older one.
is_of_its_text() { [[ " ${edited[*]} " != *" $2 "* ]] && grep -qsaF -- "${sum[$2]}" "$(program_in "$1" "$2")"; }

# A compute node may have none, and can then only run what the login node has built.
lacks_compilers=''
if [[ -n ${SLURM_JOB_ID:-} ]]; then
  { command -v "${MPICXX:-mpicxx}" && "${CXX:-${MPICXX:-mpicxx}}" --version &&
    { command -v "${LAB_NVCC:-nvcc}" || [[ $backend == emulator && -x .lab/nvcc/bin/nvcc ]]; }; } &>/dev/null ||
    lacks_compilers=yes
fi

# is_ready BACKEND FOLDER...
is_ready() {
  local folder programs=()
  for folder in "${@:2}"; do
    is_of_its_text "$1" "$folder" || return
    programs+=("$(program_in "$1" "$folder")")
  done
  [[ -n $lacks_compilers ]] || "${make[@]}" BACKEND="$1" -q "${programs[@]}" &>/dev/null
}

# build BACKEND [PREFIX...]
build() {
  local folder goals=() command=("${make[@]}") locked=("${@:2}" tools/make/locked.sh)
  [[ $1 == "$backend" ]] || command+=(BACKEND="$1" LINK= --keep-going)
  for folder in "${folders[@]}"; do
    is_of_its_text "$1" "$folder" || goals+=(--what-if="$(source_in "$1" "$folder")")
    if is_copy "$folder"; then goals+=("$(program_in "$1" "$folder")"); else goals+=("$folder/${folder##*/}"); fi
  done
  if is_copy "$folder"; then
    # Several copies compile at once, but what they share is built by one at a time.
    "${locked[@]}" --shared "$BUILD" "${command[@]}" -q "driver/${folder##*/}" ||
      "${locked[@]}" --exclusive "$BUILD" "${command[@]}" "driver/${folder##*/}" || return
    "${locked[@]}" --shared "$BUILD" "${command[@]}" "${goals[@]}"
  else
    "${locked[@]}" --exclusive "$BUILD" "${command[@]}" "${goals[@]}"
  fi
}

# note_errors STATUS FILE keeps what the compiler said about a learner's file, for `make hint`.
note_errors() {
  local folder errors own
  for folder in "${folders[@]}"; do
    [[ $folder == exercises/* ]] || continue
    errors=.lab/results/$folder.errors own="$folder/${folder##*/}\.cu"
    ((${#folders[@]} > 1)) || own="$own|${folder##*/}\.(cu|o)|undefined reference"
    if (($1 != 0)) && grep -qE 'error|ndefined reference' "$2" && grep -qE "$own" "$2"; then
      mkdir -p "${errors%/*}"
      if ((${#folders[@]} > 1)); then grep -E "$own.*error" "$2"; else head -n 200 "$2"; fi >"$errors" || rm -f -- "$errors"
      ((${#folders[@]} == 1)) || continue
      echo "Your file does not compile. Start with the first error above, or run: make hint EX=${folder##*/}" >&2
      [[ -z ${LAB_CLASS_FOLDER:-} ]] || { tools/learn/build.sh "$BUILD" && "$BUILD/host/learn" share "${folder##*/}"; } || true
    elif (($1 == 0)) && [[ -e $errors ]]; then
      rm -f -- "$errors"
    fi
  done
}

build_programs() {
  [[ -z $lacks_compilers ]] || ! is_ready "$backend" "${folders[@]}" || return 0
  local said output status=0
  said=$(mktemp)
  # Not 3 or 4, through which `make -j` hands out its jobs.
  { build "$backend" 2>&1 >&"$output" | tee "$said" >&2; } {output}>&1 || status=$?
  note_errors $status "$said"
  rm -f -- "$said"
  ((status != 0)) || return 0
  [[ -z $lacks_compilers ]] ||
    echo "If this node has no compilers, run \`make\` on the login node after each edit, or use \`make submit\`." >&2
  exit 2
}

# why_not_built STATUS LOG prints a line, and then what to do.
why_not_built() {
  if [[ -n $lacks_compilers ]]; then
    printf '%s\n' "this node has no compiler to build the answer for it" "Run \`make\` on the login node first."
  elif (($1 == 124)); then
    printf '%s\n' "this job was too short to build it" \
      "Run \`make\` on the login node first. It goes on where this job stopped."
  elif ((${#folders[@]} == 1)) && [[ $2 =~ The\ emulator\ does\ not\ support\ ([^[:space:]]+)\.\  ]]; then
    printf '%s\n' "it does not support ${BASH_REMATCH[1]}" "For a full pass, do without that."
  else
    printf '%s\n' "the answer could not be built for it" "To see why, check with BACKEND=emulator."
  fi
}

build_twins() {
  local folder twin why log='' status=0
  if ! is_ready emulator "${folders[@]}"; then
    [[ -e $BUILD/emulator/libemulated_blas.so || -n $lacks_compilers ]] ||
      echo "Building the emulator, which joins every check on a GPU. Only this first time takes minutes."
    # The GPU's build has already shown the answer's warnings.
    log=$(build emulator slurm/in_time.sh 2>&1) || status=$?
    ((status <= 128)) || exit $status
  fi
  for folder in "${folders[@]}"; do
    twin=$(program_in emulator "$folder")
    if ((status == 0)) || is_ready emulator "$folder"; then
      [[ ! -e $twin.why ]] || rm -f -- "$twin.why"
      continue
    fi
    why=$(why_not_built $status "$log")
    echo "The emulator cannot join a check of $(source_in "$backend" "$folder" | sed 's,^.*/answers/.*/,,'): ${why%%$'\n'*}."
    if tools/make/built.sh claim "$BUILD/emulator"; then mkdir -p "${twin%/*}" && rm -f -- "$twin" && echo "$why" >"$twin.why"; fi
  done
}

# A build can take minutes, and the learner may save meanwhile. Should that go on, the check notices.
for _ in 1 2 3; do
  for folder in "${folders[@]}"; do sum[$folder]=$(sum_in "$folder"); done
  build_programs
  [[ -z $with_twins ]] || build_twins
  edited=()
  for folder in "${folders[@]}"; do [[ ${sum[$folder]} == "$(sum_in "$folder")" ]] || edited+=("$folder"); done
  ((${#edited[@]} > 0)) || break
done
[[ -n $lacks_compilers || -z $with_twins ]] || tools/make/spare_addr2line.sh "$BUILD/emulator/spare"
