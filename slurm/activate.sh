# shellcheck shell=bash
# source slurm/activate.sh [NAME_OR_PATH]
# Gives this bash a site's modules and variables, and makes make and sbatch follow it. No file changes.
# shellcheck source=slurm/load_site.sh
source "$(dirname "${BASH_SOURCE[0]}")/load_site.sh"
# shellcheck source=slurm/directives.sh
source "$course_root/slurm/directives.sh"

load_site "${1:-${SITE:-}}" || return

# sbatch takes --gpus-per-node=1 also as SBATCH_GPUS_PER_NODE=1.
while IFS='=' read -r site_name site_value; do
  site_name=${site_name//-/_}
  export "SBATCH_${site_name^^}=$site_value"
done < <(site[sbatch_options]='' && site_options '#SBATCH --gres=gpu:1' | tr ' ' '\n' | cut -c 3-)
