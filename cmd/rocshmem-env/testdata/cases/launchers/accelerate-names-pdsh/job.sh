export ROCSHMEM_MAX_NUM_TEAMS=8
accelerate launch --use_deepspeed --deepspeed_multinode_launcher pdsh train.py
