#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE
export ROCSHMEM_MAX_NUM_TEAMS=8  # want warning not-forwarded ROCSHMEM_MAX_NUM_TEAMS
docker exec trainer true
docker exec -e ROCSHMEM_HEAP_SIZE trainer ./app
