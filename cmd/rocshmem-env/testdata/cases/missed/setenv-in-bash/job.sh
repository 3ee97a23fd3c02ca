#!/bin/bash
setenv ROCSHMEM_HEAP_SIZE 8589934592  # want error invalid ROCSHMEM_HEAP_SIZE
srun ./app
