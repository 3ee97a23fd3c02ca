#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "ssh"
export ROCSHMEM_MAX_NUM_TEAMS=8  # want note unresolved ROCSHMEM_MAX_NUM_TEAMS "ssh"
ray start --head
ssh worker ray start --address=head:6379
ray job submit --runtime-env-json='{"env_vars": {"ROCSHMEM_HEAP_SIZE": "4294967296"}}' -- python3 train.py
