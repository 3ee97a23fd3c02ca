#!/bin/bash
. support/site.sh
ssh n2 uptime
ssh n2 python3 - <probe.py
ssh n2 python3 -m pip install numpy
env -i locale
