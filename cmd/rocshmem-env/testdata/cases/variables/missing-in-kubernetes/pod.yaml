# args: check --variables support/shop.yaml pod.yaml
# want hides 123456
kind: Pod
spec:
  containers:
    - name: lacks  # want error missing SHOP_TOKEN
      image: shop
      env: [{name: SHOP_LOG, value: json}]
    - name: patch
      env: [{name: SHOP_LOG, value: json}]
    - name: bare
      image: shop
      env: [{name: SHOP_TOKEN, value: 123456}]  # want error invalid SHOP_TOKEN
    - name: stored
      image: shop
      env: [{name: SHOP_LOG, value: json}]
      envFrom: [{secretRef: {name: shop}}]  # want note unresolved
