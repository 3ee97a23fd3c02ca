env:
  NCCL_DEBUG: INFO
  RCCL_DEBUG: INFO  # want note unknown RCCL_DEBUG "nothing is lost"
  NCCL_ALGO: Ring
  RCCL_ALGO: Tree  # want warning unknown RCCL_ALGO
# args: check --variables rccl recipe.yaml
