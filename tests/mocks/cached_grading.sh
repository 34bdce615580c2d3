#!/usr/bin/env bash
# Run in a copy of the tree. From then on, its grader compiles through the tests' cache, $LAB_CACHE.
# What is not in the cache is compiled in the sandbox, as always. The linker, the review and the check
# are the real ones, and a check cannot see the cache.
set -euo pipefail
cache=$(printf %q "$LAB_CACHE")

# edit FILE OLD NEW
edit() {
  local text
  text=$(<"$1")
  [[ $text == *"$2"* ]] || { echo "$1 no longer has: $2" && exit 1; }
  printf '%s\n' "${text/"$2"/"$3"}" >"$1"
}

mkdir with_cache
cat >with_cache/bwrap <<END
#!/usr/bin/env bash
[[ " \$*" != *' tools/grade/inside.sh build '* ]] ||
  set -- "\${@:1:\$#-7}" --bind $cache /tmp/lab-cache --setenv LAB_CACHE /tmp/lab-cache "\${@: -7}"
PATH=\${PATH#*:} exec bwrap "\$@"
END
chmod +x with_cache/bwrap

# shellcheck disable=SC2016 # the scripts expand these
{
  edit tools/grade/grade.sh 'set_up_grader() {' 'set_up_grader() { PATH=$PWD/with_cache:${PATH#"$PWD/with_cache:"}'
  edit tools/grade/inside.sh 'program=$2' "program=\$2; [[ ! -d $cache ]] || export LAB_CACHE=$cache"
  # Each attempt has a folder with a new name.
  edit tools/make/cached.sh 'key=$(' 'key=$(set -- "${@//"${source%/*}"/}"; '
  edit tools/make/cached.sh 'files+=("$source")' ''
}
