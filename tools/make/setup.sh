#!/usr/bin/env bash
# Installs what this machine lacks for the groups named, which are the cases below.
# After --check it installs nothing, and its status says whether all is there.
# It leaves alone whatever is there. Root gets apt's packages; anyone else gets conda-forge's, in
# .lab/env, or else apt's through sudo.
set -euo pipefail

# shellcheck source=tools/make/conda.sh
source "${BASH_SOURCE[0]%/*}/conda.sh"

environment=$PWD/.lab/env
# nvcc refuses the newest g++, and conda-forge's MPI wrappers call conda-forge's own.
conda_compiler='gxx=13'

have() { command -v "$1" >/dev/null; }

have_header() {
  [[ -e $environment/include/$1 ]] || "${CXX:-c++}" -E -x c++ - <<<"#if !__has_include(<$1>)
#error
#endif" &>/dev/null
}

# A compiler that the user has named is theirs to get right.
have_mpi() { [[ -n ${MPICXX:-} ]] || have mpicxx; }
have_cuda() {
  [[ -n ${NVCC:-} || -x ${CUDA_HOME:-}/bin/nvcc || -x /usr/local/cuda/bin/nvcc ]] || have nvcc
}
have_library() {
  compgen -G "$environment/lib/lib$1.*" >/dev/null ||
    "${CXX:-c++}" -x c++ - "-l$1" -o /dev/null <<<'int main() {}' &>/dev/null
}
have_openmp() {
  ! have "${CXX:-c++}" || "${CXX:-c++}" -fopenmp -x c++ -include omp.h - -o /dev/null <<<'int main() {}' &>/dev/null
}
have_offloading() { have nvc++ || [[ $(g++ -print-file-name=accel/nvptx-none) == /* ]]; }
have_catch() { have_header catch2/catch_test_macros.hpp || have_header catch2/catch.hpp; }
have_sphinx() { "$(sphinx_python)" -c 'import sphinx, myst_parser, furo' &>/dev/null; }

apt=()
if have apt-get; then
  if ((EUID == 0)); then
    apt=(env)
  elif have sudo; then
    apt=(sudo)
  fi
fi

# An install that was cut short can look complete, so its packages are noted until it ends.
unfinished=.lab/unfinished
from_apt=() from_conda=() by_hand=()
[[ ${#apt[@]} -eq 0 || ! -e $unfinished.apt ]] || mapfile -t from_apt <$unfinished.apt
[[ -z $conda || ! -e $unfinished.conda ]] || mapfile -t from_conda <$unfinished.conda

# need WHAT APT_PACKAGES CONDA_PACKAGES
need() {
  local apt_packages conda_packages
  read -ra apt_packages <<<"$2"
  read -ra conda_packages <<<"$3"
  if [[ -n $2 && ${#apt[@]} -gt 0 && ($EUID -eq 0 || -z $conda) ]]; then
    from_apt+=("${apt_packages[@]}")
  elif [[ -n $conda ]]; then
    from_conda+=("${conda_packages[@]}")
  else
    by_hand+=("$1: ${2:+apt: $2; }conda-forge: $3")
  fi
}

# A toolkit that is too old, or that refuses this C++ compiler, is of no use to the emulator.
have_nvcc_for_emulator() {
  [[ -z ${NVCC:-} && ! -x .lab/nvcc/bin/nvcc ]] || return 0
  have_cuda || return
  [[ $1 != --check ]] && have "${CXX:-c++}" || return 0
  PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin nvcc -ccbin "${MPICXX:-$(command -v mpicxx || echo "${CXX:-c++}")}" \
    -E -x cu -o /dev/null "${BASH_SOURCE[0]%/*}/probe/nvcc_12.cu" &>/dev/null
}

fetches_nvcc=''
need_nvcc() {
  fetches_nvcc=yes
  [[ -n $conda ]] || python3 -m pip --version &>/dev/null || need 'pip, to fetch nvcc' python3-pip pip
}

for group in "$@"; do
  case $group in
    --check) ;;
    course)
      have "${CXX:-c++}" || need 'a C++17 compiler' g++ "$conda_compiler"
      have_openmp || need "clang's OpenMP" libomp-dev llvm-openmp
      have_mpi || need MPI 'openmpi-bin libopenmpi-dev' "openmpi $conda_compiler"
      ;;
    cuda) # Debian's toolkit is too old. CUDA 12 suits more drivers and GPUs than 13.
      have_cuda || need 'the CUDA toolkit, 12 or 13' '' "cuda-version=12 $conda_toolkit $conda_compiler"
      # A toolkit from an earlier set-up may lack it.
      [[ ! -x $environment/bin/nvcc ]] || compgen -G "$environment/targets/*/include/cusparse.h" >/dev/null ||
        need cuSPARSE '' 'cuda-version=12 libcusparse-dev'
      ;;
    emulator)
      have_nvcc_for_emulator "$1" || need_nvcc
      have addr2line || need addr2line binutils binutils
      ;;
    grader)
      have_header CLI/CLI.hpp || need CLI11 libcli11-dev cli11
      have_header nlohmann/json.hpp || need nlohmann-json nlohmann-json3-dev nlohmann_json
      { have_header archive.h && have_library archive; } || need libarchive libarchive-dev libarchive
      ;;
    sandbox) have bwrap || need bubblewrap bubblewrap bubblewrap ;;
    test)
      have_catch || need Catch2 catch2 catch2
      have cmake || need CMake cmake cmake
      have xz || need xz xz-utils xz
      ;;
    book) have_sphinx || need 'Sphinx, MyST and Furo' 'python3-sphinx python3-myst-parser furo' 'sphinx myst-parser furo' ;;
    slides)
      have pandoc || need pandoc pandoc pandoc
      have rsvg-convert || need rsvg-convert 'librsvg2-bin fonts-dejavu-core' librsvg
      { have zip && have unzip; } || need 'zip and unzip' 'zip unzip' 'zip unzip'
      ;;
    lint)
      have clang-format || need clang-format clang-format 'clang-format=14'
      have clang-tidy || need clang-tidy clang-tidy 'clang-tools=14'
      have shellcheck || need shellcheck shellcheck shellcheck
      have mypy || need mypy mypy mypy
      have tsc || need TypeScript node-typescript typescript
      ;;
    extras) # tests are skipped without these, which only apt has: a second MPI, a browser, offloading
      if ((${#apt[@]} > 0 && EUID == 0)); then
        have mpicxx.mpich || from_apt+=(mpich libmpich-dev)
        if have_cuda && [[ $HOSTTYPE == x86_64 && $(command -v g++) -ef /usr/bin/g++ ]] && ! have_offloading; then
          from_apt+=("gcc-$(g++ -dumpversion)-offload-nvptx")
        fi
        # Ubuntu's is a snap.
        have chromium || ! grep -qsx ID=debian /etc/os-release || from_apt+=(chromium fonts-dejavu-core)
      fi
      ;;
    slurm) # the practice cluster, which says what it lacks. A real cluster's Slurm is left alone.
      if ((${#apt[@]} > 0)) && [[ $EUID -eq 0 || " $(id -nG) " == *' sudo '* ]]; then
        have sbatch || from_apt+=(slurm-wlm)
        PATH=$PATH:/usr/sbin:/sbin have ip || from_apt+=(iproute2)
        [[ -n ${MODULESHOME:-} || -e /usr/share/lmod || -e /usr/share/modules ]] || from_apt+=(lmod)
      fi
      ;;
    *)
      echo "setup: there is no group \"$group\"" >&2
      exit 2
      ;;
  esac
done

[[ $1 != --check ]] || exit $((${#by_hand[@]} + ${#from_apt[@]} + ${#from_conda[@]} + ${#fetches_nvcc} > 0))

if ((${#by_hand[@]} > 0)); then
  echo "This machine lacks the following, and has no package manager that can supply it."
  echo "Load its module, install it, or put micromamba on PATH and try again."
  printf '  %s\n' "${by_hand[@]}"
  exit 1
fi >&2

((${#from_conda[@]} == 0)) || require_plain_path

((${#from_apt[@]} == 0)) || mapfile -t from_apt < <(printf '%s\n' "${from_apt[@]}" | sort -u)
((${#from_conda[@]} == 0)) || mapfile -t from_conda < <(printf '%s\n' "${from_conda[@]}" | sort -u)
((${#from_apt[@]} == 0)) || echo "Will install with apt: ${from_apt[*]}"
((${#from_conda[@]} == 0)) || echo "Will install from conda-forge into .lab/env: ${from_conda[*]}"

with_apt() {
  local quietly=("${apt[@]}" DEBIAN_FRONTEND=noninteractive)
  local install=("${quietly[@]}" apt-get -qq install --no-install-recommends --no-remove)
  "${quietly[@]}" apt-get -qq update || return
  if [[ -n $was_cut_short ]]; then
    "${quietly[@]}" dpkg --configure --pending &>/dev/null # apt does nothing before this
    "${install[@]}" --fix-broken >/dev/null || return
  fi
  "${install[@]}" "$@" >/dev/null
}
with_conda() { conda_install "$environment" "$@"; }

# install apt|conda [PACKAGE...]. After a failure that was no interruption the note goes, so that
# the user can supply the package in another way.
install() {
  local note=$unfinished.$1 was_cut_short='' status=0
  (($# > 1)) || return 0
  [[ ! -e $note ]] || was_cut_short=yes
  mkdir -p .lab && printf '%s\n' "${@:2}" >"$note"
  "with_$1" "${@:2}" || status=$?
  ((status > 128)) || rm "$note"
  return $status
}

trap 'exit 130' INT TERM HUP
install apt "${from_apt[@]}"
install conda "${from_conda[@]}"
[[ -z $fetches_nvcc ]] || have_nvcc_for_emulator "$1" || "${BASH_SOURCE[0]%/*}/fetch_nvcc.sh"
