format_version: 1
answers:
  - {at: shop_pool.heads, move: "auto_scaling[].head_count"}
  - {at: shop_pool.hidden, move: listed, negate: true}
  - {at: shop_pool.flavour, move: plan, values: {Small: s1, "on": "1"}}
  - {at: shop_pool.legacy, drop: true}
  - {at: shop_pool.quota, set: [{max_days: 3}]}
  - {at: shop_pager, entry: shop_siren}
  - {at: shop_pager.tone, move: pitch}
  - {at: shop_pool.pin, manual: "Ask for a badge: {it} has no \"pin\".\nThen remove this."}
