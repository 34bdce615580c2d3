# shellcheck shell=bash disable=SC2034,SC2154 # the variables are shared with nvcc.sh
# Reads nvcc's command line. `nvcc --help` lists the options.

fail() {
  echo "nvcc (the emulator's stand-in): $1" >&2
  exit 1
}

# Sets `parts_of_value` to the words of a list such as -Xcompiler's. Commas and spaces part them, unless
# quoted.
split_value() {
  local text=$1 spaced='' quote='' letter at
  for ((at = 0; at < ${#text}; at++)); do
    letter=${text:at:1}
    case $quote$letter in
      \\) [[ ${text:at+1:1} == \" ]] || letter+=${text:++at:1} ;;&
      \\) [[ $letter != \\ ]] || letter='' ;;
      [\"\']) quote=$letter ;;
      \"\" | \'\') quote='' ;;
      ,) letter=' ' ;;
    esac
    spaced+=$letter
  done
  mapfile -d '' parts_of_value < <(xargs -r printf '%s\0' <<<"$spaced")
}

add_host_flag() {
  ! is_unfit "$1" || return 0
  links+=("$1")
  [[ $1 != @(-Wl,*|-l*|-L*|-shared|-rdynamic) ]] || return 0
  # Escaped for nvcc, and once more for the shell that it starts.
  # shellcheck disable=SC2001 # bash before 5.2 cannot put the match into its replacement
  compiles+=("-Xcompiler=$(LC_ALL=C sed 's/[ -*,;<>?[\`{|]/\\\\\\&/g' <<<"$1")")
}

# take_option NAME VALUE
take_option() {
  local part
  case $1 in
    -o | --output-file) output=$2 ;;
    -odir | --output-directory) folder=$2/ ;;
    -x | --x) language=$2 ;;
    -std | --std) compiles+=("-std=$2") ;;
    -MF | --dependency-output) headers_file=$2 ;;
    -MT | --dependency-target-name) headers_target=$2 ;;
    -ccbin | --compiler-bindir) [[ -d $2 ]] && host=$2/g++ || host=$2 ;;
    -I | --include-path | -isystem | --system-include) is_toolkit_folder "$2" || compiles+=("$1" "$2") ;;
    -l | --library) split_value "$2" && links+=("${parts_of_value[@]/#/-l}") ;;
    -L | --library-path) IFS=, read -ra parts_of_value <<<"$2" && links+=("${parts_of_value[@]/#/-L}") ;;
    -run-args | --run-args) split_value "$2" && run_arguments+=("${parts_of_value[@]}") ;;
    -Xcompiler | --compiler-options)
      split_value "$2"
      for part in "${parts_of_value[@]}"; do add_host_flag "$part"; done
      ;;
    -Xlinker | --linker-options)
      split_value "$2"
      for part in "${parts_of_value[@]}"; do links+=(-Xlinker "$part"); done
      ;;
    *) [[ $1 == @($dropped_with_value) ]] || compiles+=("$1" "$2") ;;
  esac
}

# The emulator chooses the architecture and the optimisation, and makes no machine code.
dropped_with_value='-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code|-O|--optimize|-dopt|--dopt'
dropped_with_value+='|-Ofc|--Ofast-compile|-Xptxas|--ptxas-options|-Xnvlink|--nvlink-options|-Xfatbin|-Xarchive|--archive-options'
dropped_with_value+='|-maxrregcount|--maxrregcount|-t|--threads|?(-)-split-compile?(-extended)|?(-)-keep-dir|?(-)-cudart'
dropped_with_value+='|?(-)-cudadevrt|-Werror|--Werror|-m|--machine|?(-)-time|?(-)-compress-mode|-arbin|--archiver-binary'
dropped='-G|--device-debug|-lineinfo|--generate-line-info|-dlto|--dlink-time-opt|?(-)-lto|?(-)-keep|?(-)-save-temps|?(-)-m64'
dropped+='|-res-usage|--resource-usage|-src-in-ptx|--source-in-ptx|-MP|--generate-dependency-targets|-t+([0-9])'
dropped+='|-nodlink|--no-device-link|?(-)-forward-unknown-*|-ewp|--extensible-whole-program'

with_value="$dropped_with_value|-o|--output-file|-odir|--output-directory|?(-)-x|?(-)-std|-MF|--dependency-output|-MT"
with_value+='|--dependency-target-name|-ccbin|--compiler-bindir|-I|--include-path|-isystem|--system-include|-l|--library|-L'
with_value+='|--library-path|?(-)-run-args|-Xcompiler|--compiler-options|-Xlinker|--linker-options|-D|--define-macro|-U'
with_value+='|--undefine-macro|-include|--pre-include|-rdc|--relocatable-device-code|?(-)-default-stream|?(-)-ftz|?(-)-fmad'
with_value+='|?(-)-prec-div|?(-)-prec-sqrt|?(-)-diag-@(error|suppress|warn)|-Xcudafe|-Xcicc|?(-)-ftemplate-@(depth|backtrace-limit)'
with_value+='|?(-)-static-global-template-stub|?(-)-device-entity-has-hidden-visibility|-optf|--options-file'

read_options() {
  mode=link output='' folder='' language='' host=$mpicxx is_verbose=false
  wants_headers=false headers_file='' headers_target=''
  inputs=() compiles=() links=() run_arguments=()
  local word name value more
  while (($# > 0)); do
    word=$1 name=${1%%=*}
    shift
    if [[ $word == @($with_value) && ($word != -Werror || ${1:--} != -*) ]]; then
      (($# > 0)) || fail "The option $word needs a value"
      value=$1
      shift
    elif [[ $word == *=* && $name == @($with_value) ]]; then
      value=${word#*=}
    elif [[ $word == -[DUIL]?* || $word == -l!(ib|ink|ineinfo|to|toir) ]]; then
      name=${word:0:2} value=${word:2}
    else
      take_word "$word"
      continue
    fi
    if [[ $name == @(-optf|--options-file) ]]; then
      [[ -f $value ]] || fail "There is no options file '$value'"
      mapfile -d '' more < <(xargs -r printf '%s\0' <"$value")
      set -- "${more[@]}" "$@"
    else
      take_option "$name" "$value"
    fi
  done
}

take_word() {
  case $1 in
    -c | --compile | -dw | --device-w) [[ $mode == other ]] || mode=compile ;;
    -dc | --device-c) take_word -c && compiles+=(-rdc=true) ;;
    -dlink | --device-link) mode=device_link ;;
    -lib | --lib) mode=archive ;;
    -run | --run) mode=run ;;
    -link | --link) ;;
    -E | --preprocess | -M | -MM | --generate-?(nonsystem-)dependencies | -V | --version | -h | --help | -code-ls | -arch-ls | \
      --list-gpu-* | ?(-)-@(ptx|cubin|fatbin|cuda|optix-ir|ltoir|dryrun)) mode=other ;;
    -MD | -MMD | --generate-*-with-compile) wants_headers=true ;;
    -v | --verbose) is_verbose=true ;;
    -shared | --shared) links+=(-shared) ;;
    -Wl,* | -rdynamic) links+=("$1") ;;
    -fopenmp* | -pthread | -fPIC | -fpic | -pg | -pie | -no-pie) add_host_flag "$1" ;;
    -*) is_unfit "$1" || [[ $1 == @($dropped) ]] || compiles+=("$1") ;;
    *) inputs+=("$1") ;;
  esac
}
