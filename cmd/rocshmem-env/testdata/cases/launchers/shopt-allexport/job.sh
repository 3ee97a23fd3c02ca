#!/bin/bash
shopt -so allexport
ROCSHMEM_HEAP_SIZE=4294967296
shopt -uo allexport
ROCSHMEM_MAX_NUM_TEAMS=8  # want warning not-forwarded ROCSHMEM_MAX_NUM_TEAMS
./app
