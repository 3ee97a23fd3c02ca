# args: check --variables support/shop.yaml job.sh
# want hides FAKE
# want value SHOP_PORT 80
export SHOP_LISTEN=80  # want warning renamed SHOP_LISTEN "use SHOP_PORT"
export SHOP_LOG=JSON  # want error invalid SHOP_LOG
export SHOP_TOKEN=oneFAKE
export SHOP_KEY=twoFAKE  # want error conflict SHOP_KEY
export SHOP_TOKN=threeFAKE  # want error unknown SHOP_TOKN "rename it to SHOP_TOKEN"
export SHOP_NOTE="$SHOP_TOKEN"
export SHOP_COLOUR=red  # want warning unknown SHOP_COLOUR
./shop
