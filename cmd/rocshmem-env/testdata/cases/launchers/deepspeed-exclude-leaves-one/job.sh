export ROCSHMEM_MAX_NUM_TEAMS=8
deepspeed --hostfile support/hosts --exclude b train.py
