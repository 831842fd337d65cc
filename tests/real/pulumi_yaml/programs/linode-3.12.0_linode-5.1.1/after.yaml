name: servers
runtime: yaml
variables:
  plan:
    fn::invoke:
      function: linode:getInstanceType
      arguments: {id: g6-nanode-1}
  price:
    fn::invoke:
      function: linode:getInstanceType
      arguments: {id: g6-standard-1}
      return: prices
  script:
    fn::linode:getStackScript:
      id: "607433"
  backups: ${web.backups}
resources:
  web:
    type: linode:Instance
    properties:
      region: eu-west
      type: ${plan.id}
outputs:
  disk: ${web.specs[0].disk}
  specs: ${web.specs[0]}
  day: ${backups[0].schedules[0].day}
  cost: |
    ${plan.prices[0].monthly} or ${price[0].monthly}, and ${plan.addons[0].backups[0].prices[0].monthly} for backups
  script: ${script.label}
