#!/usr/bin/env bash
# explain.sh COMMAND...
# Runs COMMAND. If its standard error gives away an entry of causes.inc, that is explained at the end,
# and a failure gets status 3, for the machine. After a crash in MPI's start, COMMAND runs once more:
# under Slurm's PMIx, a message can reach a rank of Open MPI before that rank is ready for it.
set -u

# Its status is 0 without a cause, 1 with one, and 2 if the command is to run again.
watch_errors() {
  local line name sign
  local -A text=() name_of=() found=()
  while IFS= read -r line; do
    case $line in
      //* | *causes[\(\"] | '') ;;
      \[*) name=${line:1:-1} ;;
      'seen: '*) name_of[${line#seen: }]=$name ;;
      *) text[$name]+="  $line"$'\n' ;;
    esac
  done <"${0%/*}/causes.inc"

  trap '' INT # the command's last words still get through
  while IFS= read -r line || [[ -n $line ]]; do
    printf '%s\n' "$line"
    for sign in "${!name_of[@]}"; do
      [[ $line != *"$sign"* ]] || found[${name_of[$sign]}]=1
    done
  done
  if [[ $try == first && -n ${found['crash-at-start']:-} ]]; then
    echo "That was before your code ran. Starting the ranks once more."
    return 2
  fi
  for name in "${!found[@]}"; do
    printf 'Likely cause:\n%s' "${text[$name]}"
  done
  unset 'found[not-cuda-aware]' # the learner can mend that one
  ((${#found[@]} == 0))
}

exec 3>&1
for try in first second; do
  "$@" 2>&1 >&3 3>&- | watch_errors >&2
  status=("${PIPESTATUS[@]}")
  ((status[1] == 2)) || break
done
exit $((status[0] != 0 && status[1] != 0 ? 3 : status[0]))
