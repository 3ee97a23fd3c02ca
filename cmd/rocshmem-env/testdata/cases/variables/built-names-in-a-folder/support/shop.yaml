properties:
  SHOP_PORT: {type: integer, maximum: 65535}
