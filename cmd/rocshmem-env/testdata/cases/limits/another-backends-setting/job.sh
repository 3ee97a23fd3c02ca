export ROCSHMEM_GDA_TRAFFIC_CLASS=96  # want warning no-effect ROCSHMEM_GDA_TRAFFIC_CLASS "it is for gda"
export ROCSHMEM_BACKEND=ipc
srun ./app
