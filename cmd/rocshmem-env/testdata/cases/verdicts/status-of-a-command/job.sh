#!/bin/bash
cd /fast/scratch 2>/dev/null || export ROCSHMEM_HEAP_SIZE=4294967296
srun ./app
# want value ROCSHMEM_HEAP_SIZE null
