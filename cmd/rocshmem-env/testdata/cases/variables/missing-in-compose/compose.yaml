# args: check --variables support/shop.yaml compose.yaml
services:
  passed:
    image: shop
    environment: [SHOP_PORT=80, SHOP_TOKEN]
  unread:
    image: shop
    env_file: [{path: secrets.env, required: false}]
    environment: [SHOP_PORT=81]
  only-a-part:
    environment: [SHOP_PORT=82]
  with-a-command:
    build: .
    command: sh -c "mkdir /data && ./shop"  # want error missing SHOP_TOKEN
    environment: [SHOP_PORT=83]
