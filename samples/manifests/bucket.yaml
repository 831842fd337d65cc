apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: buckets.nimbus.example.com
spec:
  group: nimbus.example.com
  scope: Cluster
  names:
    kind: Bucket
    plural: buckets
    singular: bucket
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                region:
                  type: string
                versioning:
                  type: array
                  items:
                    type: object
                    properties:
                      enabled:
                        type: boolean
                      retention:
                        type: array
                        items:
                          type: object
                          properties:
                            days:
                              type: integer
                websites:
                  type: array
                  items:
                    type: object
                    properties:
                      indexPage:
                        type: string
    - name: v1beta2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                region:
                  type: string
                versioning:
                  type: object
                  properties:
                    enabled:
                      type: boolean
                    retention:
                      type: object
                      properties:
                        days:
                          type: integer
                website:
                  type: object
                  properties:
                    indexPage:
                      type: string
