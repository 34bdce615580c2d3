#!/usr/bin/env bash
# cluster.sh [COMMAND...]
# Runs COMMAND, or a shell, on the login node of a private Slurm with two nodes of two emulated GPUs.
# The cluster has its own network and processes: nothing outside can reach it, and it ends with
# COMMAND. Status 77 means that this machine cannot run it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export PATH=$PATH:/usr/sbin:/sbin

cannot() {
  echo "The practice cluster $1" >&2
  exit 77
}

if (($$ != 1)) || [[ ${1:-} != --inside ]]; then
  for program in slurmctld slurmd sbatch ip unshare setpriv; do
    command -v $program >/dev/null || cannot "needs $program (apt: slurm-wlm iproute2)."
  done
  isolate=(unshare --net --uts --pid --kill-child --mount-proc)
  ((EUID == 0)) || isolate+=(--map-current-user --keep-caps)
  why=$("${isolate[@]}" true 2>&1) || cannot "needs namespaces, which are not allowed here ($why)."
  state=$(mktemp -d /tmp/lab-cluster.XXXXXX) # short and plain: it holds sockets
  trap 'rm -rf "$state"' EXIT
  "${isolate[@]}" "$BASH" "$0" --inside "$state" "$@"
  exit
fi
state=$2
shift 2

ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, the resolver sees no IPv4
hostname login
printf '127.0.0.1 localhost login node1 node2\n' >"$state/hosts"
mount --bind "$state/hosts" /etc/hosts

# An MPI names its shared memory and its temporary files by node and job, and those of a second
# cluster on this machine would be the same.
[[ $here == /dev/shm/* ]] || mount -t tmpfs tmpfs /dev/shm
export TMPDIR=$state/tmp
mkdir "$TMPDIR"

unset "${!SLURM_@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SRUN_@}" "${!LAB_@}" CUDA_VISIBLE_DEVICES
unset "${!SQUEUE_@}" "${!SINFO_@}" "${!SCANCEL_@}" "${!SCONTROL_@}"
unset MAKEFLAGS MAKELEVEL MAKEOVERRIDES
export SLURM_CONF=$state/slurm.conf
# Job numbers go on from the last visit, or a job would overwrite the output of an earlier one.
last_job=$(printf '%s\n' "$here"/../../{.,exercises/*,solutions/*}/*.o[1-9]* |
  LC_ALL=C sed -nE 's/.*\.o([0-9]{1,7})$/\1/p' | sort -n | tail -n 1)
sed "s|@STATE@|$state|; s|@USER@|$(id -un)|; s|@FIRST_JOB@|$((last_job + 1))|" "$here/slurm.conf" >"$SLURM_CONF"

# Slurm hands out only GPUs that are device files.
ln -s /dev/null "$state/gpu0"
ln -s /dev/zero "$state/gpu1"
echo "Name=gpu Type=emulated File=$state/gpu[0-1]" >"$state/gres.conf"

slurmctld
for node in node1 node2; do
  mkdir -p "$state/$node/spool"
  unshare --uts sh -c "hostname $node && exec slurmd" # MPI tells nodes apart by their names
done
until [[ $(sinfo -h -p gpu -t idle -o %D 2>/dev/null) == 2 ]]; do
  if ((SECONDS > 30)); then
    tail "$state"/*.log "$state"/*/*.log >&2
    echo "The practice cluster did not start." >&2
    exit 1
  fi
  sleep 0.1
done

export SITE=$here/site.conf
if (($# == 0)); then
  echo "This is the login node of a practice cluster. Try sinfo, sbatch job.sbatch and squeue."
  echo "It has no network. Leave with exit, which also ends its jobs."
  set -- "${SHELL:-bash}"
fi
status=0
trap : INT # Ctrl-C is for the command
setpriv --inh-caps=-all --ambient-caps=-all "$@" || status=$?
exit $status
