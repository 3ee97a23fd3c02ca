# args: check --variables rccl job.sh
# want hides hf_FAKE
docker run -e NCCL_IB_TIMEOUT=22,HF_TOKEN=hf_FAKE trainer ./app  # want error invalid NCCL_IB_TIMEOUT
