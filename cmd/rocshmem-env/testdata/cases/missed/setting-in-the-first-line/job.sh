#!/usr/bin/env -S ROCSHMEM_HEAP_SIZE=8GB bash  # want error misread ROCSHMEM_HEAP_SIZE
srun ./app
