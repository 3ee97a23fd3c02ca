make
./app
