#!/bin/bash
ROCSHMEM_HEAP_SIZE="${ROCSHMEM_HEAP_SIZE:-4294967296}"  # want note unresolved ROCSHMEM_HEAP_SIZE
args=()
for n in $(list-names); do args+=(-x "$n=${!n}"); done  # want note unresolved
mpirun -H a,b "${args[@]}" ./app
