export ROCSHMEM_GDA_MAX_NUM_USER_BUFFES=8  # want error unknown ROCSHMEM_GDA_MAX_NUM_USER_BUFFES
./app
# args: check --target go job.sh
# want nofix BUFFERS
