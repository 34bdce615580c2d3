#!/usr/bin/env bash
# Shows the next "## Hint" section of HINTS, and counts in COUNTER how many have been shown.
# After the last one it shows them all.
set -euo pipefail
hints=$1 counter=$2

total=$(grep -c '^## Hint' "$hints")
seen=$(grep -sx '[0-9]' "$counter" || echo 0)
if ((seen >= total)); then
  sed -n '/^## Hint/,$p' "$hints"
  printf '\nThose are all %d hints.\n' "$total"
  exit
fi
awk -v wanted=$((seen + 1)) '/^## Hint/ { section++ } section == wanted' "$hints"
mkdir -p "$(dirname "$counter")"
echo $((seen + 1)) >"$counter"
