# args: check --variables rccl job.sh
export NCCL_BUFFSIZE=8M  # want error invalid NCCL_BUFFSIZE "takes 8"
export NCCL_MAX_P2P_CHANNELS=32  # want warning unknown NCCL_MAX_P2P_CHANNELS "NCCL_MAX_P2P_NCHANNELS"
srun ./app
