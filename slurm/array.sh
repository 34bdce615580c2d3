#!/usr/bin/env bash
# array.sh SCRIPT FOLDER COMMAND...
# Submits SCRIPT from FOLDER as an array of $LAB_PARTS tasks with the site's options, and waits for
# it. COMMAND prints how many answers are left.
set -euo pipefail
# shellcheck source=slurm/allocation.sh
source "${0%/*}/allocation.sh"
script=$1 folder=$2
shift 2

need_slurm sbatch
read_site "${SITE:-}"
text=$(for_site "$script")
forget_make
job=$(cd "$folder" && "$course_root/common/causes/explain.sh" sbatch --parsable --export=ALL \
  --array="0-$((LAB_PARTS - 1))" --output='grade.o%A_%a' <<<"$text")
job=${job%%;*}
trap 'printf "\nJob %s goes on. When it has ended, the same command writes the report.\n" "$job"
  echo "To cancel it: scancel $job"; exit 130' INT TERM
echo "Submitted job $job, an array of $LAB_PARTS."

told=''
while true; do
  sleep $((SECONDS < 40 ? 1 : 10)) # others share the controller
  if ! tasks=$(squeue --noheader --array --jobs="$job" --format='%T (%r)' 2>&1); then
    [[ $tasks != *'Invalid job id'* ]] || break
    continue # a busy controller may fail to answer
  fi
  [[ -n $tasks ]] || break
  news="Answers left: $("$@"). Tasks: $(sort <<<"${tasks// (None)/}" | uniq -c | xargs)"
  [[ $news == "$told" ]] || echo "$news"
  told=$news
done

if (($("$@") > 0)); then
  echo "The job has ended with answers left. The end of its output:"
  tail --verbose --lines=8 "$folder/grade.o$job"_* || true
fi
