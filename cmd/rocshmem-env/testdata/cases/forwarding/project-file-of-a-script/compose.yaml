services:
  db: {image: postgres}
# args: check .
