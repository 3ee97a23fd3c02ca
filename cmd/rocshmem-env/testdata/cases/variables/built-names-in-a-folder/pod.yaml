# args: check --variables support/shop.yaml .
kind: ConfigMap
metadata: {name: shop}
data:
  PORT: "70000"  # want error invalid SHOP_PORT
---
kind: Pod
spec:
  containers:
  - envFrom: [{prefix: SHOP_, configMapRef: {name: shop}}]
