# args: show --variables support/shop.yaml job.sh
# want hides FAKE
export SHOP_SALT=ab$oneFAKE
export SHOP_PIN=1$twoFAKE  # want note unresolved SHOP_PIN
./app
