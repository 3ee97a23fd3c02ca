export NCCL_DEBUG=info NCCL_BUFFSIZE=0x800000 NCCL_IB_HCA='=mlx5_0:1,mlx5_1:1' NCCL_IB_GID_INDEX=-1
export NCCL_HOME=/opt/nccl NCCL_TIMEOUT=1800 NCCL_ALGO=
srun ./app
# args: check --variables rccl job.sh
