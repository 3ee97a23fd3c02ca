#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "does not reach the job: at line 3, sudo"
sudo numactl --cpunodebind=0 ./app
