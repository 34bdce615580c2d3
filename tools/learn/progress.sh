# shellcheck shell=bash
# What the last check of an exercise found. For other scripts to source, in the root.

# A result is one line, and its texts hold no quotes, so a pattern cannot match inside one.
is_judged() { grep -qsE '"correct": \{"status": "(pass|fail)"' "$1"; }

# read_progress NAME sets `result` to the last result that judged the answer, if there is one,
# `passed` and `changed` to yes or nothing, and `open_task`.
# shellcheck disable=SC2034 # for the caller
read_progress() {
  local file sum
  result='' passed='' changed='' open_task=''
  for file in ".lab/results/exercises/$1".{earlier.json,json}; do
    ! is_judged "$file" || result=$(<"$file")
  done
  [[ -n $result ]] || return 0
  [[ $result != *'"passed": true'* ]] || passed=yes
  [[ ! $result =~ \"open_task\":\ ([0-9]+) ]] || open_task=${BASH_REMATCH[1]}
  sum=$(common/checking/embed/answer_sum.sh "exercises/$1/$1.cu" 2>/dev/null) || true
  [[ $result == *"\"answer_sum\": \"$sum\""* ]] || changed=yes
}

# The same in a few words, as `state`.
# shellcheck disable=SC2034 # for the caller
read_state() {
  read_progress "$1"
  if [[ ! -f exercises/$1/$1.cu ]]; then
    state='file missing'
  elif [[ -z $result ]]; then
    state='not checked'
  elif [[ -n $changed ]]; then
    state=${passed:+'stale pass'} && : "${state:=edited}"
  elif [[ -n $passed ]]; then
    state=passed
  elif [[ -n $open_task ]]; then
    state="at task $open_task"
  elif [[ $result == *'"correct": {"status": "pass"'* ]]; then
    state='technique'
  else
    state='not correct'
  fi
}
