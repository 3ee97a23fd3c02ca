# args: check --variables support/items.yaml compose.yaml
services:
  app:  # want error missing APP_DB_0_HOST
    image: app
    environment:
      APP_DB_0_PORT: x  # want error invalid APP_DB_0_PORT
      APP_DB_2_HOST: c  # want warning unknown APP_DB_2_HOST "an earlier one is not set"
