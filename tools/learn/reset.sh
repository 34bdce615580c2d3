#!/usr/bin/env bash
# reset.sh NAME
# Restores the starter, once the learner's version is safe.
set -euo pipefail
file=exercises/$1/$1.cu

trap 'rm -f "$file.$$"' EXIT
tools/learn/starter.sh "$1" >"$file.$$"
if cmp -s "$file.$$" "$file"; then
  echo "$file already is the starter."
  exit
fi
if [[ -e $file ]]; then
  copy=$(tools/learn/keep.sh "$file")
  echo "Your version is saved as $copy"
fi
mv "$file.$$" "$file"
echo "$file is the starter again."
