# shellcheck shell=bash
# Where `make trace` and `make profile` leave their files. For their scripts to source.

# new_folder STEM: makes the next of STEM.1, STEM.2 and so on, and prints it.
new_folder() {
  local number=1
  until mkdir "$1.$number" 2>/dev/null; do
    [[ -e $1.$number ]] || mkdir "$1.$number" || return # says why
    number=$((number + 1))
  done
  echo "$1.$number"
}

# A path from the folder in which make was typed. A job's output is read from anywhere.
as_seen_by_user() {
  if [[ -n ${SLURM_JOB_ID:-} && ! -t 0 ]]; then
    realpath "$1"
  else
    realpath --relative-to="$LAB_USER_FOLDER" "$1"
  fi
}
