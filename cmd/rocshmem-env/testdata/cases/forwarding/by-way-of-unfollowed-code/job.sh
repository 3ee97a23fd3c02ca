ROCSHMEM_GDA_TRAFFIC_CLASS=96  # want note unresolved ROCSHMEM_GDA_TRAFFIC_CLASS "not exported"
class=$ROCSHMEM_GDA_TRAFFIC_CLASS
image="<image>"
ssh node1 "docker exec $image bash -c 'export ROCSHMEM_GDA_TRAFFIC_CLASS=$class; ./app'"  # want note unresolved ROCSHMEM_GDA_TRAFFIC_CLASS
