#!/usr/bin/env bash
# keep.sh FILE
# Copies FILE into .lab/saved under a name that is not taken, and prints that.
set -euo pipefail
name=${1##*/} number=1
mkdir -p .lab/saved
while copy=.lab/saved/${name%%.*}.$number.${name#*.} && [[ -e $copy ]]; do number=$((number + 1)); done
cp -p -- "$1" "$copy"
echo "$PWD/$copy"
