name: linode
resources:
  linode:index/instance:Instance:
    inputProperties:
      region: {type: string}
      type: {type: string}
    properties:
      specs: {type: array, items: {$ref: "#/types/linode:index:Specs"}}
      backups: {type: array, items: {$ref: "#/types/linode:index:Backups"}}
    required: [specs, backups]
functions:
  linode:index/getInstanceType:getInstanceType:
    inputs:
      type: object
      properties:
        id: {type: string}
    outputs:
      type: object
      properties:
        id: {type: string}
        addons: {type: array, items: {$ref: "#/types/linode:index:Addons"}}
        prices: {type: array, items: {$ref: "#/types/linode:index:Price"}}
  linode:index/getStackScript:getStackScript:
    inputs:
      type: object
      properties:
        id: {type: string}
    outputs:
      type: object
      properties:
        label: {type: string}
types:
  linode:index:Specs:
    type: object
    properties:
      disk: {type: integer}
  linode:index:Backups:
    type: object
    properties:
      schedules: {type: array, items: {$ref: "#/types/linode:index:Schedule"}}
  linode:index:Schedule:
    type: object
    properties:
      day: {type: string}
  linode:index:Price:
    type: object
    properties:
      monthly: {type: number}
  linode:index:Addons:
    type: object
    properties:
      backups: {type: array, items: {$ref: "#/types/linode:index:Addon"}}
  linode:index:Addon:
    type: object
    properties:
      prices: {type: array, items: {$ref: "#/types/linode:index:Price"}}
