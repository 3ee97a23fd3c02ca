# args: check --variables support/shop.yaml Dockerfile
FROM debian
ENV SHOP_PORT=0  # want error invalid SHOP_PORT "at least 1"
CMD ["./shop"]
