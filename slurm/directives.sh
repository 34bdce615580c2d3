# shellcheck shell=bash
# Turns a site into options of sbatch. For other scripts to source.
# shellcheck source=slurm/read_site.sh
source "${BASH_SOURCE[0]%/*}/read_site.sh"

site_mark='  # from the site file'

# gpu_options GPUS_PER_NODE. A later --gres=none cancels the script's own request.
gpu_options() {
  local type=${site[gpu_type]:+${site[gpu_type]}:}
  case ${site[gpu_request]:-gres} in
    gres) echo "--gres=gpu:$type$1" ;;
    gpus-per-node) echo "--gres=none --gpus-per-node=$type$1" ;;
    gpus-per-task) echo "--gres=none --gpus-per-task=${type}1" ;;
    none) echo --gres=none ;;
  esac
}

# own_option TEXT PATTERN looks among the #SBATCH lines, and leaves the groups in BASH_REMATCH.
own_option() {
  local pattern=$'\n#SBATCH[^#\n]*[ \t]'$2
  [[ $'\n'$1 =~ $pattern ]]
}

# site_options TEXT prints what the site adds to that script, a directive to a line. The script's
# own partition, account and so on stay in force.
site_options() {
  local pair key
  for pair in partition:-p account:-A reservation:--reservation constraint:-C qos:-q; do
    key=${pair%:*}
    [[ -z ${site[$key]:-} ]] || own_option "$1" "(--$key|${pair#*:})" || echo "--$key=${site[$key]}"
  done
  if [[ ${site[gpu_request]:-gres}${site[gpu_type]:-} != gres ]] && own_option "$1" '--gres=gpu:([0-9]+)'; then
    gpu_options "${BASH_REMATCH[1]}"
    if [[ ${site[gpu_request]:-} == gpus-per-task ]] && own_option "$1" '--ntasks-per-node=([1-9][0-9]*)'; then
      ((BASH_REMATCH[1] <= ${site[gpus_per_node]:-1})) || echo "--ntasks-per-node=${site[gpus_per_node]:-1}"
    fi
  fi
  [[ -z ${site[sbatch_options]:-} ]] || echo "${site[sbatch_options]}"
}

# for_site SCRIPT prints it with the site's lines after its own, in place of any earlier site's.
for_site() {
  local own
  own=$(plain_lines "$1" | grep -v -e "$site_mark\$") || return
  ADDED=$(site_options "$own" | sed "s/.*/#SBATCH &$site_mark/") awk '
    { line[NR] = $0 }
    !/^[ \t]*(#|$)/ { in_commands = 1 }
    !in_commands && /^#(SBATCH|!)/ { last = NR }
    END {
      for (i = 1; i <= NR; i++) {
        print line[i]
        if (i == last && ENVIRON["ADDED"] != "") print ENVIRON["ADDED"]
      }
    }' <<<"$own"
}
