apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.b.c}
spec:
  group: b.c
  scope: Cluster
  names: {kind: A, plural: as}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          a: &a {type: string, pattern: '^(?i:[[:alpha:]]\pL{1,3})+$', default: x, enum: [x, y]}
          b: {type: array, items: *a, maxItems: 1, default: [x]}
          c: {<<: *a, format: date-time, default: '2020-01-01T00:00:00Z'}
