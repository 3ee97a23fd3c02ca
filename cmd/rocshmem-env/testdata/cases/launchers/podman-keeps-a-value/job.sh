podman run --device /dev/kfd -e ROCSHMEM_MAX_NUM_TEAMS=7 -e ROCSHMEM_MAX_NUM_TEAMS image ./app
# want value ROCSHMEM_MAX_NUM_TEAMS 7
