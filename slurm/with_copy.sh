#!/usr/bin/env bash
# with_copy.sh PROGRAM SOURCE COMMAND...
# Runs COMMAND with a private copy of PROGRAM as $LAB_PROGRAM, so that a `make` on the login node
# cannot change it under the ranks. A job from `make submit` already has its copy.
set -euo pipefail
program=$1 source=$2
shift 2

edited() { echo "${source##*/} was edited while this job waited. The job runs it $1."; }

if [[ -x ${LAB_PROGRAM:-} ]]; then
  [[ ! $source -nt $LAB_PROGRAM ]] || edited "as it was submitted"
else
  LAB_PROGRAM=$(mktemp "$program.job.XXXXXX")
  common/make/locked.sh --shared "$BUILD" cp -p "$program" "$LAB_PROGRAM"
  if [[ -n ${SLURM_JOB_ID:-} ]]; then
    submitted=$(SLURM_TIME_FORMAT=%s squeue --noheader --jobs="$SLURM_JOB_ID" --format=%V 2>/dev/null) || true
    [[ ! $submitted =~ ^[0-9]+$ ]] || (($(date -r "$source" +%s) <= submitted)) ||
      edited "as saved at $(date -r "$source" +%T)"
  fi
fi
trap 'rm -f "$LAB_PROGRAM"' EXIT
export LAB_PROGRAM
"$@"
