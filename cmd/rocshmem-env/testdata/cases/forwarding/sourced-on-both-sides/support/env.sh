if [ -d /sys/class/infiniband ]; then
  export ROCSHMEM_BACKEND=gda
fi
