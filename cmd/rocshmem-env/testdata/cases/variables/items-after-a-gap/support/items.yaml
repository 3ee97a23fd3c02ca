x-prefix: APP_
patternProperties:
  ^APP_DB_[0-9]+_:
    x-item:
      required: [HOST]
      properties: {HOST: {}, PORT: {type: integer}}
