# args: check .
source support/env.sh
srun ./app
