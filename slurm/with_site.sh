#!/usr/bin/env bash
# with_site.sh [--anyway] COMMAND...
# Runs COMMAND with the modules and variables of the site $LAB_SITE, or of site.conf. With
# --anyway, a site that fails to load is reported to COMMAND, as $LAB_SITE_ERROR.
# shellcheck source=slurm/load_site.sh
source "${0%/*}/load_site.sh"

load() {
  load_site "${LAB_SITE:-}" || return
  export LAB_SITE_FILE=$site_file
  [[ $site_file != "$course_root/site.conf" || -n ${SLURM_JOB_ID:-} ]] || "$course_root/slurm/apply_site.sh"
}

if [[ $1 == --anyway ]]; then
  shift
  errors=$(mktemp) || exit
  load 2>"$errors" || LAB_SITE_ERROR=$(<"$errors")
  export LAB_SITE_ERROR
  rm "$errors"
else
  load || exit
fi
LAB_SITE_LOADED=1 exec "$@"
