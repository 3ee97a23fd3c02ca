# args: check --variables support/shop.yaml job.sh
SHOP_PORT=80 ./shop
docker run -e SHOP_PORT=81 shop  # want error missing SHOP_TOKEN
docker run -d -e SHOP_PORT=82 shop serve  # want error missing SHOP_TOKEN
docker run -e SHOP_PORT=83 -e SHOP_TOKEN shop
docker run -e SHOP_PORT=84 -e "SHOP_TOKEN=$TOKEN" shop
docker run -e SHOP_PORT=85 -e SHOP_TOKEN_FILE=/run/token shop
docker exec -e SHOP_PORT=86 shop ./shop
docker run postgres
