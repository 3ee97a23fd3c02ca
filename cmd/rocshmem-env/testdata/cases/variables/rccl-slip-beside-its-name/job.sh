NCCL_DEBUG=INFO RCCL_DEBUG=INFO srun ./app  # want note unknown RCCL_DEBUG "nothing is lost"
NCCL_ALGO=Ring RCCL_ALGO=Tree srun ./app  # want warning unknown RCCL_ALGO
# args: check --variables rccl job.sh
