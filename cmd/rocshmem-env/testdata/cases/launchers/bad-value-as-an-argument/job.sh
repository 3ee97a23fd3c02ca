#!/bin/bash
ROCSHMEM_MAX_NUM_TEAMS=-1  # want error invalid ROCSHMEM_MAX_NUM_TEAMS  # want note unresolved ROCSHMEM_MAX_NUM_TEAMS "may not reach"
./app --teams "$ROCSHMEM_MAX_NUM_TEAMS"
