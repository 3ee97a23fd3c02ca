#!/bin/bash
export ROCSHMEM_HEAP_SIZE=4294967296
deepspeed --include "localhost:$1" --hostfile hosts train.py
