# One kind with everything that a generated resource has to carry to the wire and back.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: parcels.post-office.example.com}
spec:
  group: post-office.example.com
  scope: Namespaced
  names: {kind: Parcel, plural: parcels}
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
              required: [secretName]
              oneOf: [{required: [locker]}, {required: [stops]}]
              properties:
                secretName: {type: string, description: Holds the recipient's address.}
                locker: {type: integer, format: int32}
                retry-policy: {type: string, enum: [never, Never, ""]}
                class: {type: string}
                homeURL: {type: string}
                weight: {type: number}
                dock: {x-kubernetes-int-or-string: true}
                note: {type: string, nullable: true}
                payload: {x-kubernetes-preserve-unknown-fields: true}
                labelsByTown:
                  type: object
                  additionalProperties: {type: string}
                stops:
                  type: array
                  items:
                    type: object
                    required: [townName]
                    properties:
                      townName: {type: string}
                engine:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    maxThreads: {type: integer}
            status:
              type: object
              properties:
                trackingCode: {type: string}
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
                secretName: {type: integer}
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object}
