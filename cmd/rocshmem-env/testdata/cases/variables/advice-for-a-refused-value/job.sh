export SHOP_PORT=-1  # want error invalid SHOP_PORT "must not be negative"
export SHOP_WAIT="1 min"  # want error invalid SHOP_WAIT "SHOP_WAIT=1m"
export SHOP_IDLE="5 abcFAKE"  # want error invalid SHOP_IDLE "(duration)"
export NCCL_IB_DISABLE=true  # want error invalid NCCL_IB_DISABLE "NCCL_IB_DISABLE=1"
export NCCL_IB_TC=high  # want error invalid NCCL_IB_TC
export NCCL_IB_SL="5 abcFAKE"  # want error invalid NCCL_IB_SL "(signed"
./shop
# args: check --variables rccl --variables support/shop.yaml job.sh
# want nofix unset
# want hides FAKE
# want unchanged
