properties:
  SHOP_SALT: {type: string, writeOnly: true}
  SHOP_PIN: {type: integer, writeOnly: true}
