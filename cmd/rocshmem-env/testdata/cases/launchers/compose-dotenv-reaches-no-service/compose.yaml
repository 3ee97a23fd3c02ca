services: {a: {image: i}}
# args: check .
