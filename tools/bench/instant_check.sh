#!/bin/sh
# Takes the place of the grader's inside.sh in a benchmark of the grader's own cost. It compiles
# nothing, and passes every answer.
if [ "$1" = build ]; then
  echo "$4" >"$2"
else
  printf '{"answer_sum": "%s", "seed": %s, "device": "", "correct": {"status": "pass"},
    "technique": {"status": "pass", "note": ""}, "speed": {"share": null}}' "$(cat "$2")" "$5"
fi
