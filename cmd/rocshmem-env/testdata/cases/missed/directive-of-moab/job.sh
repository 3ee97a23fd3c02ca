#!/bin/bash
#MSUB -v ROCSHMEM_HEAP_SIZE=8GB  # want error misread ROCSHMEM_HEAP_SIZE
./app
