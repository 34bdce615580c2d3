# shellcheck shell=bash
# Rows of `make bench`. For other scripts to source.
export LC_ALL=C

# row LABEL EXPRESSION UNIT GOAL
row() {
  awk -v label="$1" -v unit="$3" -v goal="$4" "BEGIN { value = $2"'
    printf "  %-52s%8.2f %-2s goal <= %s: %s\n", label, value, unit, goal, value <= goal ? "met" : "MISSED" }'
}
