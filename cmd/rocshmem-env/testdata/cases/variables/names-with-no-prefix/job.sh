# args: check --variables support/plain.json job.sh
export PORT=http  # want error invalid PORT
export DB_HSOT=db  # want warning unknown DB_HSOT "DB_HOST"
export DB_NAME=shop PORTS=2 REPORT=no
./app
