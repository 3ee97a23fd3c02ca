services:
  shop: {image: shop, env_file: .env, environment: {SHOP_HOST: db}}
  db: {image: postgres, env_file: .env}
# args: check --variables support/shop.yaml compose.yaml
