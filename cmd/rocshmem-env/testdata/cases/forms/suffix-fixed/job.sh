#!/bin/bash
export ROCSHMEM_HEAP_SIZE=8GB  # want error misread ROCSHMEM_HEAP_SIZE "8 bytes"
srun ./app
