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
      return: price
  script:
    fn::linode:getStackScript:
      id: 607433
  backups: ${web.backups}
resources:
  web:
    type: linode:Instance
    properties:
      region: eu-west
      type: ${plan.id}
outputs:
  disk: ${web.specs.disk}
  specs: ${web.specs}
  day: ${backups.schedule.day}
  cost: |
    ${plan.price.monthly} or ${price.monthly}, and ${plan.addons.backups.price.monthly} for backups
  script: ${script.label}
