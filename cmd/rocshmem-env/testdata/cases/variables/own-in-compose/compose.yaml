# args: check --variables support/shop.json compose.yaml
# want hides 12x45FAKE
services:
  shop:  # want error missing SHOP_TOKEN
    image: shop
    environment:
      SHOP_PORT: -1  # want error invalid SHOP_PORT
      SHOP_LGO: json  # want error unknown SHOP_LGO "SHOP_LOG"
      SHOP_PIN: 12x45FAKE  # want error invalid SHOP_PIN
  db:
    image: postgres
