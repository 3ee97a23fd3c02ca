# args: check --track HSA_* job.sh
export HSA_NO_SCRATCH_RECLAIM=1  # want warning not-forwarded HSA_NO_SCRATCH_RECLAIM
docker run trainer ./app
