#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job"
ray start --head
ssh worker "ray stop; ray start --address=head:6379"
ray status
ray job submit --runtime-env-json="$(python3 runtime.py)" -- python3 train.py  # want note unresolved "the runtime environment"
