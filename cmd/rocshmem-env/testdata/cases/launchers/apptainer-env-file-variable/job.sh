APPTAINER_ENV_FILE=support/a.env,support/b.env apptainer exec a.sif ./app
# want lf: value ROCSHMEM_MAX_NUM_TEAMS 8
# want lf: value ROCSHMEM_MAX_NUM_CONTEXTS 9
