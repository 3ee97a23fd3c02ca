#!/bin/bash
python3 --version
export ROCSHMEM_HEAP_SIZE=8589934592
