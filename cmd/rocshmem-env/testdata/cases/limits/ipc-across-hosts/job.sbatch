#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
export ROCSHMEM_BACKEND=ipc  # want warning suspicious ROCSHMEM_BACKEND "several hosts"
srun ./app
