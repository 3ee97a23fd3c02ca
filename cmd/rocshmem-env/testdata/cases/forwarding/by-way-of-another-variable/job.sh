#!/bin/bash
: "${ROCSHMEM_HEAP_SIZE:=4294967296}"
heap=$ROCSHMEM_HEAP_SIZE
python3 prepare.py
on-cluster "ROCSHMEM_HEAP_SIZE=$heap ./app"  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job"
