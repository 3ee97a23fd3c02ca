source env.sh
./app
