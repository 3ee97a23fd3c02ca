steps:
  - run: source support/start.sh
    env:
      ROCSHMEM_MAX_NUM_TEAMS: "8"
