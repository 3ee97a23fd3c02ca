# args: check --variables support/shop.yaml --variables rccl --track HSA_* job.sh
# want hides FAKE
# want hides 987654321
export SHOP_TOKEN=oneFAKE SHOP_PIN=987654321
export ROCSHMEM_BOOTSTRAP_HOSTID=$SHOP_TOKEN ROCSHMEM_HEAP_SIZE=$SHOP_PIN
HF_TOKEN=twoFAKE
export HSA_X=$HF_TOKEN NCCL_DEBUG=$HF_TOKEN
srun ./app
