export ROCSHMEM_MAX_NUM_TEAMS=8  # want warning not-forwarded ROCSHMEM_MAX_NUM_TEAMS
deepspeed --hostfile support/hosts --exclude b:0 train.py
