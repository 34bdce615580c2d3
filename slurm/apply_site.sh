#!/usr/bin/env bash
# apply_site.sh [NAME_OR_PATH]
# Makes that site the tree's own, as site.conf. Then brings the site's lines in every job script up
# to date: sbatch reads no other file.
set -euo pipefail
# shellcheck source=slurm/directives.sh
source "${0%/*}/directives.sh"

read_site "${1:-}"
cd "$course_root"
if (($# > 0)); then
  if ! cmp -s "$site_file" site.conf; then
    [[ ! -e site.conf ]] || { mkdir -p .lab/saved && cp -v --backup=numbered site.conf .lab/saved/; }
    cat "$site_file" >site.conf
  fi
  echo "make, sbatch and make submit now follow site.conf. Check it with: make doctor"
fi

for script in job.sbatch slurm/*.sbatch {exercises,solutions}/*/job.sbatch; do
  [[ -f $script ]] || continue
  wanted=$(for_site "$script")
  [[ $wanted != "$(plain_lines "$script")" ]] || continue
  cp -p "$script" "$script.$$" && printf '%s\n' "$wanted" >"$script.$$" && mv "$script.$$" "$script"
done
