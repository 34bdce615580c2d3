#!/bin/bash
# Examines a GPU node. From the root: sbatch slurm/doctor.sbatch, or make doctor JOB=1
#SBATCH --job-name=doctor
#SBATCH --output=%x.o%j
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --gres=gpu:1
#SBATCH --mem=4G
#SBATCH --time=00:05:00

make doctor
