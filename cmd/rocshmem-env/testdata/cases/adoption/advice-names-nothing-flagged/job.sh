ROC_NET_CPU_QUEUE=1  # want warning renamed ROC_NET_CPU_QUEUE
# want warning not-forwarded ROC_NET_CPU_QUEUE "export ROCSHMEM_RO_NET_CPU_QUEUE"
export ROCSHMEM_GID_INDEX=3  # want warning unknown ROCSHMEM_GID_INDEX
./app
# want hides ROCSHMEM_GDA_GID_INDEX
# args: check .
