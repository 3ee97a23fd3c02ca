# args: check --variables support/shop.yaml compose.yaml
services:
  shop:  # want error missing SHOP_TOKEN
    image: shop
    env_file: [{path: shop.env}]
  db:
    image: postgres
    env_file: [{path: db.env}]
