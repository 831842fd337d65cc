apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xponds.garden.example.com}
spec:
  group: garden.example.com
  names: {kind: XPond, plural: xponds}
  claimNames: {kind: Pond, plural: ponds}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {depth: {type: number}}}
