#!/bin/bash
apptainer run --env-file support/job.env app.sif
