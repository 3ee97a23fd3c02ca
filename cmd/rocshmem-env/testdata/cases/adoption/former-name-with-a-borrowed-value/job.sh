TOKEN=abcFAKE
export ROCSHMEM_HOSTID=$TOKEN  # want warning renamed ROCSHMEM_HOSTID
srun ./app
# want hides FAKE
