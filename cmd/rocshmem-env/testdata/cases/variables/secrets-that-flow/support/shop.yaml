properties: {SHOP_TOKEN: {writeOnly: true}, SHOP_PIN: {writeOnly: true}}
