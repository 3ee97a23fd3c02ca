#!/bin/bash
#SBATCH --nodes=2
export ROCSHMEM_BOOTSTRAP_TIMEOUT=2m
export ROCSHMEM_MAX_NUM_CONTEXT=64
srun ./app
