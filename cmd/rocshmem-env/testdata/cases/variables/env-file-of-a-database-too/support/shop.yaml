x-prefix: SHOP_
required: [SHOP_HOST]
properties:
  SHOP_HOST: {type: string}
  SHOP_TAG: {type: string}
  SHOP_HEADERS: {type: string}
