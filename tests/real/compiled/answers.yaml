format_version: 1
answers:
  - {at: Server.zone, move: network.zone}
  - {at: Server.hidden, move: listed, negate: true}
  - {at: Server.flavour, move: plan, values: {Small: s1, Large: s4}}
  - {at: Server.legacy, drop: true}
  - {at: Pager, entry: Siren}
  - {at: getPager, entry: getSiren}
