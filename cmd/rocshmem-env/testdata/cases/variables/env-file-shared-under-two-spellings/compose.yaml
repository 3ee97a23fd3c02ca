# args: check --variables support/shop.yaml compose.yaml
services:
  shop:
    image: shop
    env_file: ./shop.env
    environment: [SHOP_TOKEN]
  db:
    image: postgres
    env_file: [{path: shop.env}]
