#!/bin/bash
for ROCSHMEM_MAX_NUM_TEAMS in none; do  # want note unresolved ROCSHMEM_MAX_NUM_TEAMS "if this becomes"  # want note unresolved ROCSHMEM_MAX_NUM_TEAMS "may not reach"
	flag=
	[ "$ROCSHMEM_MAX_NUM_TEAMS" = none ] || flag="-x ROCSHMEM_MAX_NUM_TEAMS=$ROCSHMEM_MAX_NUM_TEAMS"
	mpirun $flag ./app
done
