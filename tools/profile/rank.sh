#!/usr/bin/env bash
# rank.sh PATTERN COMMAND...
# What each rank of `make profile` starts: COMMAND, with its own host and rank filled in wherever a
# word starts with PATTERN.
set -euo pipefail
pattern=$1
shift

# Under an mpiexec, Slurm's number is that of the node.
rank=${OMPI_COMM_WORLD_RANK:-${PMIX_RANK:-${PMI_RANK:-${PALS_RANKID:-${SLURM_PROCID:-0}}}}}
own=${pattern/\%host/${HOSTNAME%%.*}}
exec "${@/#"$pattern"/${own/\%rank/$rank}}"
