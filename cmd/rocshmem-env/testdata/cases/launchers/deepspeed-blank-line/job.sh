DS_ENV_FILE=support/ds.env deepspeed --num_nodes 2 train.py
