name: apps
runtime: yaml
variables:
  other:
    fn::digitalocean:getApp:
      appId: e665d18d
resources:
  app:
    type: digitalocean:App
    properties:
      spec:
        name: shop
        services:
          - name: api
            routes:
              path: /api
          - name: admin
            routes: {path: /admin}
  user:
    type: digitalocean:index:DatabaseUser
    properties:
      clusterId: main
outputs:
  route: ${app.spec.services[0].routes.path}
  other: ${other.spec.name}
