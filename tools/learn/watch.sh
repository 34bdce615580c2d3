#!/usr/bin/env bash
# watch.sh FILE COMMAND...
# Runs COMMAND now, and whenever FILE has changed. It polls, since a network file system does not
# report what an editor on another machine saves.
set -uo pipefail
file=$1
shift
trap 'echo; exit 0' INT TERM

contents() { cksum 2>/dev/null <"$file"; }

checked=''
while true; do
  # An editor may remove or empty the file on the way, so it has to stay the same for a moment.
  before=$(contents)
  sleep 0.25
  now=$(contents)
  [[ -n $now && $now == "$before" && $now != "$checked" ]] || continue
  checked=$now
  [[ ! -t 1 ]] || printf '\033[H\033[2J'
  echo "$(date +%T)  checking $file"
  "$@" 2>&1 </dev/null | grep -v '^make\S*: \*\*\* '
  echo "Watching $file. Save it for a new check; Ctrl-C ends."
done
