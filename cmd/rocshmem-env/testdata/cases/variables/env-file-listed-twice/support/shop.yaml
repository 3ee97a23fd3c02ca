x-prefix: SHOP_
additionalProperties: false
required: [SHOP_TOKEN]
properties:
  SHOP_PORT: {type: integer, minimum: 1, default: 8080, x-deprecated: [SHOP_LISTEN]}
  SHOP_LOG: {enum: [text, json]}
  SHOP_NOTE: {type: string}
  SHOP_TOKEN: {writeOnly: true, x-also: [SHOP_KEY]}
