#!/usr/bin/env bash
# run.sh PROGRAM [NAME, TAG OR "changed"] runs the tests: up to four files of them side by side, and then,
# one at a time, those that need the GPU to themselves.
set -euo pipefail

program=$1
[[ ${2:-changed} == changed ]] || exec env -u LAB_CACHE -u LAB_ANSWER_LINKER "$program" "$2"

files=(tests/*/*.cpp emulator/tests/*.cpp solutions/*/tests/*.cpp)
# A file's tests are chosen by its name alone, so two of one name would each run both.
if grep -l '^TEST_CASE' "${files[@]}" | sed 's,.*/,,' | sort | uniq -d | grep .; then
  echo "Two files of tests have that name. Rename one."
  exit 1
fi
if [[ ${2:-} == changed ]]; then
  changed=$(git diff --name-only --no-renames HEAD && git ls-files --others --exclude-standard)
  if [[ -z $changed ]] || affected=$(tests/affected.sh <<<"$changed"); then
    mapfile -t files < <(grep '\.cpp$' <<<"${affected:-}")
    ((${#files[@]} > 0)) || exec echo "No test depends on what has changed since the last commit."
    LAB_ONLY=$(sed -n 's/^only //p' <<<"$affected" | paste -sd ' ')
  fi
fi

# Without this, Catch2 3 fails a run in which every test skips.
may_skip=$("$program" --help | grep -o -m1 -e --allow-running-no-tests || true)

# run_group LABEL FILTER prints a line for a pass, with its reasons to skip, and all of a failure.
run_group() {
  local output start=$SECONDS
  [[ $1 =~ /(course|in_order|manual)\.cpp$ ]] || unset LAB_ONLY
  # These test the build itself, so they compile as a learner does.
  [[ ! $1 =~ /(make_rules|lost_work|setup|editor|on_demand)\.cpp$ ]] || unset LAB_CACHE LAB_ANSWER_LINKER
  if output=$("$program" ${may_skip:+"$may_skip"} --filenames-as-tags "$2" 2>&1 </dev/null); then
    printf '%-32s %4d s  %s\n' "$1" $((SECONDS - start)) "$(
      grep -E '^(All tests passed|test cases:)' <<<"$output"
      sed -n -e 's/^ *Skipped: /  skipped: /p' -e '/^explicitly with message:/{n;s/^ */  skipped: /p}' \
        <<<"$output" | sort -u
    )"
  else
    printf '%s FAILED\n%s\n' "$1" "$output"
    { echo "$1" && { grep -m1 -A12 'FAILED:$' <<<"$output" || tail -5 <<<"$output"; } | cut -c 1-200; } >>"$failures"
    return 1
  fi
}
export -f run_group
failures=$(mktemp)
trap 'rm -f "$failures"' EXIT
export program may_skip failures LAB_ONLY

# Long files start first, and the rest backwards, so that the slow tests of Slurm and of grading are
# early too. Those often wait, so a small machine gets one file more than it has cores.
status=0
long='/(course|whole_programs|findings|one_file|halos|runs|in_order)\.cpp$'
grep -l '^TEST_CASE' "${files[@]}" | sort -r | sed -E "\,$long,s/^/0 /; /^0 /!s/^/1 /" | sort -s -k 1,1 | while read -r _ file; do
  printf '%s\n' "$file" "[#$(basename "$file" .cpp)]~[gpu]"
done | xargs -d '\n' -n 2 -P "$(($(nproc) < 4 ? $(nproc) + 1 : 4))" bash -c 'run_group "$@"' _ || status=1
[[ -n ${2:-} ]] || run_group 'on a GPU' '[gpu]' || status=1

if ((status == 0)); then
  echo "All tests passed in $SECONDS s."
else
  printf '\nThe first failure of each file:\n%s\n' "$(<"$failures")"
  echo 'Tests failed: see FAILED above. To repeat one: make test TESTS="its name"'
fi
exit $status
