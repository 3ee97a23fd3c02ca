#!/bin/bash
# args: check --variables rccl job.sh
export NCCL_DEBUG=INFO
export RCCL_MSCCL_ENABLE=0  # want warning not-forwarded RCCL_MSCCL_ENABLE
deepspeed --hostfile hosts --num_nodes 2 train.py
