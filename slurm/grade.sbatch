#!/bin/bash
# One task of the job array that `make grade JOB=1` submits. It checks its share of the answers.
# If its time runs out, the next `make grade` goes on where it stopped.
#SBATCH --job-name=grade
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1   # the sandbox starts the ranks itself
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1          # a GPU of its own, so that timed runs share none
#SBATCH --mem=16G
#SBATCH --time=00:30:00

cd "${LAB_ROOT:?Submit this with: make grade JOB=1}" && tools/grade/grade.sh --part
