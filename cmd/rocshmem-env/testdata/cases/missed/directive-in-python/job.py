#!/usr/bin/env python3
#SBATCH --export=ALL,ROCSHMEM_HEAP_SIZE=8GB  # want error misread ROCSHMEM_HEAP_SIZE
print(1)
