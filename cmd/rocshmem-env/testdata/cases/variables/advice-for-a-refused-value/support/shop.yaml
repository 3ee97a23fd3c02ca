properties:
  SHOP_PORT: {type: integer, minimum: 0}
  SHOP_WAIT: {type: string, format: go-duration}
  SHOP_IDLE: {type: string, format: go-duration}
