#!/usr/bin/env bash
# follow.sh JOB OUTPUT
# Says why the job waits, shows its output as it comes, and succeeds if the job does.
set -euo pipefail
job=$1 output=$2
never='it can never start, since its size or time is outside the limits of its partition or QOS'

trap 'printf "\nJob %s goes on, and writes %s\nTo cancel it: scancel %s\n" "$job" "$output" "$job"; exit 130' INT TERM

why_pending() {
  case $1 in
    Resources) echo "it is next, and the nodes or GPUs that it needs are in use" ;;
    Priority) echo "other jobs are ahead of it" ;;
    Reservation*) echo "its reservation has not begun, or is full" ;;
    ReqNodeNotAvail* | Nodes*) echo "the nodes that it needs are down or reserved; see sinfo" ;;
    Partition*Limit | PartitionConfig | *PerJob* | QOSMin*) echo "$never" ;;
    Partition*) echo "its partition is closed for now" ;;
    QOS* | Assoc*) echo "you or your account have reached a limit; \`squeue --me\` shows your other jobs" ;;
    JobHeld*) echo "it is held; try: scontrol release $job" ;;
    BeginTime) echo "its start time has not come" ;;
    *) echo "\`man squeue\` explains the reason" ;;
  esac
}

# Sets state and reason. A busy controller may fail to answer, which changes nothing.
ask_slurm() {
  local answer
  if answer=$(squeue --noheader --states=all --jobs="$job" --format='%T %r' 2>&1); then
    read -r state reason <<<"${answer:-FORGOTTEN}"
  elif [[ $answer == *'Invalid job id'* ]]; then
    state=FORGOTTEN
  fi
}

# Opens the file afresh, since only that makes a network file system look again.
show_output() {
  local size
  size=$(wc -c 2>/dev/null <"$output") || return 0
  ((size <= shown)) || head -c "$size" "$output" | tail -c +$((shown + 1))
  shown=$size
}

echo "Submitted job $job."
state=PENDING reason=None told=None next_question=0 shown=0
until [[ $state =~ ^(COMPLETED|FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|.*_FAIL|DEADLINE|PREEMPTED|FORGOTTEN)$ ]]; do
  sleep 0.25
  if ((SECONDS >= next_question)); then
    next_question=$((SECONDS + (SECONDS < 40 ? 1 + SECONDS / 10 : 5))) # a class shares one controller
    ask_slurm
  fi
  if [[ $state == PENDING && $reason != "$told" && $reason != None ]]; then
    echo "Job $job is pending ($reason): $(why_pending "$reason")."
    told=$reason
    [[ $(why_pending "$reason") != "$never" ]] || { scancel "$job" && state=CANCELLED; }
  fi
  show_output
done

ls "${output%/*}" >/dev/null # a network file system may remember that the file was not there
show_output

case $state in
  COMPLETED) ending=passed ;;
  FAILED) ending=failed ;;
  TIMEOUT) ending="ran out of time; raise --time in its script" ;;
  OUT_OF_MEMORY) ending="ran out of memory; raise --mem in its script" ;;
  CANCELLED) ending="was cancelled" ;;
  FORGOTTEN) ending="is no longer known to Slurm, so its verdict is unknown" ;;
  *) ending="was ended by Slurm ($state), which says nothing about your code" ;;
esac
if [[ -e $output ]]; then
  echo "Job $job $ending. Its output is in $output"
else
  echo "Job $job $ending, and wrote no output."
  [[ $state != FAILED ]] || echo "The compute nodes must be able to write in ${output%/*}"
fi
[[ $state == COMPLETED ]]
