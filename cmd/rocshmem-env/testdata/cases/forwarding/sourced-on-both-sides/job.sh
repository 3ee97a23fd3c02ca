#!/bin/bash
source support/env.sh
mpirun --mca btl self -H a,b bash -c 'source support/env.sh && ./app'
