# A second group, for a second package, with integers of each width.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: depots.freight.example.com}
spec:
  group: freight.example.com
  scope: Namespaced
  names: {kind: Depot, plural: depots}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                bytes: {type: integer, format: int64}
                owners: {type: array, items: {type: integer, format: int64}}
                doors: {type: integer}
                port: {type: integer, format: int64, minimum: 1, maximum: 65535}
                serial: {type: integer, maximum: 4294967295}
                tier: {type: integer, format: int64, enum: [1, 2]}
