#!/bin/bash
./prepare
ROCSHMEM_HEAP_SIZE=4294967296 docker compose -f ranks.yaml up -d
export ROCSHMEM_MAX_NUM_TEAMS=8
docker-compose up -d
