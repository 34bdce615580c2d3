#!/usr/bin/env bash
# submit.sh SCRIPT NAME FOLDER [PROGRAM]
# Submits SCRIPT from FOLDER with the site's options, and follows it. The job runs a copy of PROGRAM
# as it is now, whatever is edited or built while it waits.
set -euo pipefail
# shellcheck source=slurm/allocation.sh
source "${0%/*}/allocation.sh"
script=$1 name=$2 folder=$3 program=${4:-}

need_slurm sbatch
read_site "${SITE:-}"
plan_allocation
text=$(for_site "$script")
forget_make
if [[ -n $program ]]; then
  LAB_PROGRAM=$(mktemp "$program.job.XXXXXX")
  export LAB_PROGRAM
  cp -p "$program" "$LAB_PROGRAM"
fi

status=0
if job=$(cd "$folder" && "$course_root/common/causes/explain.sh" sbatch --parsable --export=ALL \
  --output="$name.o%j" "${allocation[@]}" <<<"$text"); then
  job=${job%%;*} # a cluster's name may follow
  slurm/follow.sh "$job" "$(realpath "$folder")/$name.o$job" || status=$?
else
  status=1
fi
# After Ctrl-C the job goes on, and needs its copy.
[[ -z $program ]] || ((status > 1)) || rm -f "$LAB_PROGRAM"
exit $status
