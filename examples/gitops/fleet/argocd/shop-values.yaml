tag: "1.4.0"
team: storefront
