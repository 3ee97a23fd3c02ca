# args: check --variables rccl Dockerfile
# want hides FAKE
FROM debian
ENV NCCL_DEBUG INFO HF_TOKEN oneFAKE
