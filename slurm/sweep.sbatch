#!/bin/bash
# A scaling sweep. `make sweep` submits it, with the nodes and GPUs that its rank counts need.
# By hand, from an exercise's folder: RANKS="1 2" sbatch ../../slurm/sweep.sbatch
#SBATCH --job-name=sweep
#SBATCH --output=%x.o%j
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=2
#SBATCH --gres=gpu:1
#SBATCH --mem=16G
#SBATCH --time=00:15:00

make sweep
