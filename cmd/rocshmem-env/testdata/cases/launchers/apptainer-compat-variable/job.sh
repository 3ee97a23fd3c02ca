export APPTAINER_CLEANENV=0 APPTAINER_COMPAT=1
export ROCSHMEM_MAX_NUM_TEAMS=8  # want warning not-forwarded ROCSHMEM_MAX_NUM_TEAMS
apptainer exec a.sif ./app
