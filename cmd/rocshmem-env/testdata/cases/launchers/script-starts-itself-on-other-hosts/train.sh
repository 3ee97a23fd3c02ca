#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE
if [ "$(hostname)" = n1 ]; then
	ssh n2 "docker exec trainer bash $0" &
fi
torchrun --nnodes 2 train.py
