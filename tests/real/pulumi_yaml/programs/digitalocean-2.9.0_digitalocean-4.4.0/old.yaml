name: digitalocean
resources:
  digitalocean:index/app:App:
    inputProperties:
      spec: {$ref: "#/types/digitalocean:index:Spec"}
    properties:
      spec: {$ref: "#/types/digitalocean:index:Spec"}
  digitalocean:index:DatabaseUser:
    inputProperties:
      clusterId: {type: string}
functions:
  digitalocean:index/getApp:getApp:
    inputs:
      type: object
      properties:
        appId: {type: string}
    outputs:
      type: object
      properties:
        spec: {$ref: "#/types/digitalocean:index:Spec"}
types:
  digitalocean:index:Spec:
    type: object
    properties:
      name: {type: string}
      services: {type: array, items: {$ref: "#/types/digitalocean:index:Service"}}
  digitalocean:index:Service:
    type: object
    properties:
      name: {type: string}
      routes: {$ref: "#/types/digitalocean:index:Route"}
  digitalocean:index:Route:
    type: object
    properties:
      path: {type: string}
