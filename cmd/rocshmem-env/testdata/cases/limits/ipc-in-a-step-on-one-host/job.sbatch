#!/bin/bash
#SBATCH --nodes=2
export ROCSHMEM_BACKEND=ipc
srun -N 1 ./app
