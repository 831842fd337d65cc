# The fields that Crossplane adds to the kinds of an XRD, as the package `xcrd` of its versions 1.17 to 2.4 declares them.

# Under `spec.crossplane` of a composite resource; directly under `spec` of a legacy one and of a claim.
composition:
  compositionRef:
    description: The Composition to use.
    <<: &by-name
      type: object
      required: [name]
      properties:
        name: &text {type: string}
  compositionSelector:
    description: Chooses the Composition by its labels.
    <<: &by-labels
      type: object
      required: [matchLabels]
      properties:
        matchLabels: &texts {type: object, additionalProperties: *text}
  compositionRevisionRef:
    description: The revision of the Composition to use.
    <<: *by-name
  compositionRevisionSelector:
    description: Chooses the revision of the Composition by its labels.
    <<: *by-labels
  compositionUpdatePolicy:
    description: Whether a new revision of the Composition is taken up by itself.
    type: string
    enum: [Automatic, Manual]

namespaced:
  resourceRefs:
    description: The composed resources. Crossplane keeps this list.
    type: array
    x-kubernetes-list-type: atomic
    items: &local-resource
      type: object
      required: [apiVersion, kind]
      properties: &resource {apiVersion: *text, kind: *text, name: *text}

cluster: &cluster
  resourceRefs:
    description: The composed resources. Crossplane keeps this list.
    type: array
    x-kubernetes-list-type: atomic
    items:
      type: object
      required: [apiVersion, kind]
      properties: &resource-anywhere {apiVersion: *text, kind: *text, name: *text, namespace: *text}

legacy:
  <<: *cluster
  claimRef:
    description: The claim that this resource is bound to.
    type: object
    required: [apiVersion, kind, namespace, name]
    properties: *resource-anywhere
  writeConnectionSecretToRef:
    description: The Secret that receives the connection details.
    type: object
    required: [name, namespace]
    properties: {name: *text, namespace: *text}
  # An XRD does not say which Crossplane serves it, so what only older ones have is taken too.
  publishConnectionDetailsTo: &publish
    description: The external store that receives the connection details. Only in Crossplane 1.
    type: object
    required: [name]
    properties:
      name: *text
      configRef: {type: object, default: {name: default}, properties: {name: *text}}
      metadata: {type: object, properties: {labels: *texts, annotations: *texts, type: *text}}
  environmentConfigRefs:
    description: The EnvironmentConfigs in use. Only up to Crossplane 1.17.
    type: array
    items: *local-resource

claim:
  compositeDeletePolicy:
    description: How the composite resource is deleted with the claim.
    type: string
    enum: [Background, Foreground]
  resourceRef:
    description: The composite resource that this claim is bound to.
    type: object
    required: [apiVersion, kind, name]
    properties: *resource
  writeConnectionSecretToRef:
    description: The Secret, in the claim's namespace, that receives the connection details.
    <<: *by-name
  publishConnectionDetailsTo: *publish

status:
  conditions:
    description: Whether the resource is synced and ready.
    type: array
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [type]
    items:
      type: object
      required: [lastTransitionTime, reason, status, type]
      properties:
        lastTransitionTime: &time {type: string, format: date-time}
        message: *text
        observedGeneration: {type: integer, format: int64}
        reason: *text
        status: *text
        type: *text

# Of a legacy composite resource and of a claim.
legacyStatus:
  connectionDetails:
    description: When the connection details were last written.
    type: object
    properties: {lastPublishedTime: *time}
  claimConditionTypes:
    description: The types of the conditions that are copied to the claim.
    type: array
    x-kubernetes-list-type: set
    items: *text
