#!/bin/bash
# Run `make`, then `sbatch job.sbatch`, in this folder. The output goes to hello.oJOBID.
# Add what your cluster needs to the command, as in: sbatch -p gpu -A ACCOUNT job.sbatch
#SBATCH --job-name=hello
#SBATCH --output=%x.o%j
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=1
#SBATCH --gres=gpu:1
#SBATCH --mem=4G
#SBATCH --time=00:05:00

# Both start one rank for each task of the job. The job fails if the check does.
make run
make check
