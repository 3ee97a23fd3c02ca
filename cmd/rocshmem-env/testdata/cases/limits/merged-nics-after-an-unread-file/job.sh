export ROCSHMEM_GDA_MERGE_NICS=1
source /site/absent.sh  # want note unresolved
srun ./app
