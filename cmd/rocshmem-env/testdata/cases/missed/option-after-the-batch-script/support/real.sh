#!/bin/sh
srun ./app
