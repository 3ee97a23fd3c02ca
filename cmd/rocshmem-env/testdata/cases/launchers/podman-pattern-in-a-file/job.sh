export ROCSHMEM_MAX_NUM_TEAMS=8
podman run --device /dev/kfd --env-file support/a.env image ./app
