#!/bin/bash
. support/site.sh
ssh n2 python3 train.py
