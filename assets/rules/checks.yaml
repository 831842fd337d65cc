# A comment in an example says where the lines below it belong; the tests put them there in a valid CRD and manifest.

# Any file

- id: syntax
  title: The file cannot be read as YAML or JSON
  level: error
  explanation: |
    Nothing else in the file is judged until this is mended.
  wrong: |
    # Among the fields of spec:
    size: {type: string
  right: |
    # Among the fields of spec:
    size: {type: string}

- id: not-a-schema
  title: The file holds no schema
  level: error
  explanation: |
    `check` reads CRDs, Crossplane XRDs, OpenAPI documents, Terraform provider schemas and Pulumi package schemas. A
    file named on the command line must hold at least one; other files in a folder are passed over, unless they hold a
    definition whose `kind` is misspelt. To judge a manifest, use `validate`.
  wrong: |
    # At the top of the CRD:
    kind: CustomResource
  right: |
    # At the top of the CRD:
    kind: CustomResourceDefinition

- id: unknown-field
  title: A field is not in the schema
  level: error
  explanation: |
    With strict field validation, which is kubectl's default, the server refuses a field that it does not know. That
    holds for the fields of a manifest and for the keywords of a CRD, which has only part of JSON Schema. Names are
    case-sensitive.
  wrong: |
    # Among the fields of spec:
    size: {type: string, const: large}
  right: |
    # Among the fields of spec:
    size: {type: string, enum: [large]}

- id: wrong-type
  title: A value has the wrong type
  level: error
  explanation: |
    The server converts nothing. kubectl reads YAML 1.1, where a bare `no`, `on`, `1.10` or `1e3` is not a string:
    put such a value in quotes.
  wrong: |
    # Among the fields of spec:
    version: {type: string}
    # In a manifest:
    spec: {version: 1.10}
  right: |
    # Among the fields of spec:
    version: {type: string}
    # In a manifest:
    spec: {version: "1.10"}

- id: missing-field
  title: A required field is missing
  level: error
  explanation: |
    In a manifest, a field that is `null` counts as missing unless it is `nullable`, and a default counts as
    present. In a CRD, an empty string counts as missing.
  wrong: |
    # Under the CRD's spec:
    names: {kind: Widget}
  right: |
    # Under the CRD's spec:
    names: {kind: Widget, plural: widgets}

- id: documented-required
  title: A built-in kind lacks a field that its OpenAPI document calls required
  level: warning
  explanation: |
    The server judges built-in kinds by Go code, which fills in many such fields or does without them. Where it is
    known always to refuse the object, the finding is `missing-field` instead. A custom resource in an OpenAPI v2
    document gets this warning too, as that format leaves out the defaults.
  wrong: |
    swagger: "2.0"
    definitions:
      io.k8s.api.scheduling.v1.PriorityClass:
        x-kubernetes-group-version-kind: [{group: scheduling.k8s.io, version: v1, kind: PriorityClass}]
        properties: {value: {type: integer}}
        required: [value]
    # In a manifest:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
  right: |
    swagger: "2.0"
    definitions:
      io.k8s.api.scheduling.v1.PriorityClass:
        x-kubernetes-group-version-kind: [{group: scheduling.k8s.io, version: v1, kind: PriorityClass}]
        properties: {value: {type: integer}}
        required: [value]
    # In a manifest:
    apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    value: 100

- id: invalid-metadata
  title: An object's metadata breaks the rules that hold for every kind
  level: error
  explanation: |
    A name is a lower-case DNS subdomain, except in some built-in kinds: a Service, for one, takes only a DNS label,
    and a Role nearly anything. A namespace is a DNS label. The keys of labels and annotations, and finalizers,
    are names with an optional domain prefix. A label's value has at most 63 characters, and all annotations together
    at most 256 KiB. Owner references must be complete, and only one may be the controller.
  wrong: |
    # At the top of the CRD:
    metadata:
      name: widgets.example.com
      labels: {team: Web shop}
  right: |
    # At the top of the CRD:
    metadata:
      name: widgets.example.com
      labels: {team: web-shop}

- id: too-large
  title: An object is larger than a request may be
  level: error
  explanation: |
    The server reads at most 3 MiB of JSON for one object. In a CRD, descriptions are usually most of the size.
  wrong: |
    # Among the fields of spec:
    size: {type: string, description: <4 MiB of text>}
  right: |
    # Among the fields of spec:
    size: {type: string, description: How large the widget is.}

- id: too-large-to-store
  title: An object is larger than a cluster stores by default
  level: error
  explanation: |
    etcd takes at most 1.5 MiB, and CRDs and custom resources are stored as JSON. A dry run passes, and the real
    request fails with "request is too large". A schema that all versions of a CRD share counts once. If your
    clusters raise etcd's `--max-request-bytes`, lower this rule in the configuration.
  wrong: |
    # Among the fields of spec:
    size: {type: string, description: <2 MiB of text>}
  right: |
    # Among the fields of spec:
    size: {type: string, description: How large the widget is.}

- id: bare-boolean
  title: A bare word is read as a boolean
  level: warning
  explanation: |
    kubectl reads YAML 1.1, where `y`, `n`, `yes`, `no`, `on` and `off` are booleans. As a key, such a word becomes
    `true` or `false`, so the field has another name than it seems to. This is reported for keys, and for values of
    `enum` and `default` where the type is not `boolean`.
  wrong: |
    # Among the fields of spec:
    on: {type: string}
  right: |
    # Among the fields of spec:
    "on": {type: string}

- id: duplicate-key
  title: A key is written twice
  level: warning
  explanation: |
    kubectl keeps the last value and drops the others without a word.
  wrong: |
    # Among the fields of spec:
    size: {type: string}
    size: {type: integer}
  right: |
    # Among the fields of spec:
    size: {type: string}
    count: {type: integer}

- id: not-refused
  title: An example that must be refused is not
  level: error
  explanation: |
    A comment `# schemaview: refused` at the start of a line makes a manifest a test of its schema. After `refused by`
    may stand the id of a check, the text of a CEL rule, or part of its message. The errors that were asked for are
    only counted, and any others are reported.
  wrong: |
    # Among the fields of spec:
    size: {type: integer}
    # In a manifest:
    # schemaview: refused by out-of-range
    spec: {size: 10}
  right: |
    # Among the fields of spec:
    size: {type: integer, maximum: 9}
    # In a manifest:
    # schemaview: refused by out-of-range
    spec: {size: 10}

- id: not-checked
  title: Part of the file could not be judged
  level: warning
  explanation: |
    The verdict covers only the rest. A Helm template is judged without the lines that its actions produce: run
    `helm template` and check its output. A pattern that is too large to run here is not applied. A `${VARIABLE}`, a
    SOPS value and what a Kustomize patch changes are known only later: substitute, decrypt or build first.
  wrong: |
    # At the top of the CRD:
    metadata:
      name: widgets.example.com
      labels:
        {{- include "labels" . | nindent 4 }}
  right: |
    # At the top of the CRD:
    metadata:
      name: widgets.example.com
      labels:
        app: widgets

# A CRD's names, versions and settings

- id: xrd-setting
  title: Crossplane refuses a setting of an XRD
  level: error
  explanation: |
    Only a legacy composite resource, which is what a v1 XRD without `scope` defines, can have `claimNames` and
    `connectionSecretKeys`. A claim's names must differ from the composite resource's. The API version and the default
    policies take only the values that Crossplane knows.
  wrong: |
    apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
    metadata: {name: xwidgets.example.com}
    spec:
      group: example.com
      names: {kind: XWidget, plural: xwidgets}
      claimNames: {kind: Widget, plural: widgets}
      versions:
        - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}
  right: |
    apiVersion: apiextensions.crossplane.io/v2
    kind: CompositeResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      names: {kind: Widget, plural: widgets}
      versions:
        - {name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}

- id: crd-api-version
  title: The CRD is not apiextensions.k8s.io/v1
  level: error
  explanation: |
    Kubernetes 1.22 stopped serving `apiextensions.k8s.io/v1beta1`. In v1, `validation`, `subresources` and
    `additionalPrinterColumns` move into each item of `versions`, `JSONPath` becomes `jsonPath`, and every version
    needs a structural schema.
  wrong: |
    # At the top of the CRD:
    apiVersion: apiextensions.k8s.io/v1beta1
  right: |
    # At the top of the CRD:
    apiVersion: apiextensions.k8s.io/v1

- id: crd-name
  title: The CRD's name is not its plural and its group
  level: error
  explanation: |
    `metadata.name` must be `spec.names.plural`, a dot and `spec.group`.
  wrong: |
    # At the top of the CRD:
    metadata: {name: widget.example.com}
  right: |
    # At the top of the CRD:
    metadata: {name: widgets.example.com}

- id: group
  title: The group is not a domain
  level: error
  explanation: |
    A group is a lower-case DNS subdomain with at least one dot.
  wrong: |
    # At the top of the CRD:
    metadata: {name: widgets.shop}
    # Under the CRD's spec:
    group: shop
  right: |
    # At the top of the CRD:
    metadata: {name: widgets.shop.example.com}
    # Under the CRD's spec:
    group: shop.example.com

- id: protected-group
  title: A group of the Kubernetes project lacks its approval
  level: error
  explanation: |
    Groups under `k8s.io` and `kubernetes.io` need the annotation `api-approved.kubernetes.io`, holding the address
    of the approval or a reason that starts with `unapproved`. Experiments of the project's SIGs use `x-k8s.io`,
    which needs none.
  wrong: |
    # At the top of the CRD:
    metadata: {name: widgets.shop.k8s.io}
    # Under the CRD's spec:
    group: shop.k8s.io
  right: |
    # At the top of the CRD:
    metadata: {name: widgets.shop.x-k8s.io}
    # Under the CRD's spec:
    group: shop.x-k8s.io

- id: scope
  title: The scope is neither Namespaced nor Cluster
  level: error
  explanation: |
    The two words are case-sensitive.
  wrong: |
    # Under the CRD's spec:
    scope: namespaced
  right: |
    # Under the CRD's spec:
    scope: Namespaced

- id: names
  title: A name of the resource is not a DNS label
  level: error
  explanation: |
    The plural, the singular, short names and categories are lower-case letters, digits and hyphens, start with a
    letter and have at most 63 characters. `kind` and `listKind` may also have capitals, and must differ. `listKind`
    defaults to the kind and `List`, so a kind without one has at most 59 characters.
  wrong: |
    # Under the CRD's spec:
    names: {kind: Widget, plural: widgets, shortNames: [WG]}
  right: |
    # Under the CRD's spec:
    names: {kind: Widget, plural: widgets, shortNames: [wg]}

- id: version-name
  title: A version's name is not a DNS label, or is used twice
  level: error
  explanation: |
    The name is part of the resource's address, so it has only lower-case letters, digits and hyphens, and starts
    with a letter.
  wrong: |
    # In a version:
    name: v1.0
  right: |
    # In a version:
    name: v1

- id: storage-version
  title: The CRD does not have exactly one storage version
  level: error
  explanation: |
    Objects of every version are stored in the one that has `storage: true`.
  wrong: |
    # In a version:
    storage: false
  right: |
    # In a version:
    storage: true

- id: deprecation-warning
  title: A deprecation warning cannot be sent
  level: error
  explanation: |
    `deprecationWarning` needs `deprecated: true`. It travels in an HTTP header, so it is one line of 1 to 256 bytes
    of printable text.
  wrong: |
    # In a version:
    deprecationWarning: Use v2.
  right: |
    # In a version:
    deprecated: true
    deprecationWarning: Use v2.

- id: preserve-unknown-fields
  title: Unknown fields are kept in a way that v1 does not allow
  level: error
  explanation: |
    `spec.preserveUnknownFields: true` is refused on a new CRD: set `x-kubernetes-preserve-unknown-fields: true` on
    the objects that need it. That keyword is either `true` or absent, never `false`.
  wrong: |
    # Under the CRD's spec:
    preserveUnknownFields: true
  right: |
    # Among the fields of spec:
    values: {type: object, x-kubernetes-preserve-unknown-fields: true}

- id: scale-path
  title: A path of the scale subresource is in the wrong place
  level: error
  explanation: |
    `specReplicasPath` starts with `.spec.`, `statusReplicasPath` with `.status.`, and `labelSelectorPath` with
    either.
  wrong: |
    # In a version:
    subresources:
      scale: {specReplicasPath: .replicas, statusReplicasPath: .status.replicas}
  right: |
    # In a version:
    subresources:
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    # Under openAPIV3Schema:
    properties:
      spec: {type: object, properties: {replicas: {type: integer}}}
      status: {type: object, properties: {replicas: {type: integer}}}

- id: printer-column
  title: A printer column has a wrong type, format or path
  level: error
  explanation: |
    The type is `boolean`, `date`, `integer`, `number` or `string`. The format, if any, is `byte`, `date`,
    `date-time`, `double`, `float`, `int32`, `int64` or `password`. The path starts with a dot.
  wrong: |
    # In a version:
    additionalPrinterColumns:
    - {name: Age, type: timestamp, jsonPath: .metadata.creationTimestamp}
  right: |
    # In a version:
    additionalPrinterColumns:
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}

- id: selectable-field
  title: A field cannot be used in field selectors
  level: error
  explanation: |
    A selectable field is a declared string, integer or boolean outside `metadata` and outside any list. A version
    has at most eight, each listed once.
  wrong: |
    # In a version:
    selectableFields: [{jsonPath: .spec.colour}]
    # Among the fields of spec:
    color: {type: string}
  right: |
    # In a version:
    selectableFields: [{jsonPath: .spec.color}]
    # Among the fields of spec:
    color: {type: string}

- id: conversion
  title: The conversion settings are incomplete or contradict each other
  level: error
  explanation: |
    The strategy is `None` or `Webhook`, and only the second takes `webhook`. A webhook has either a service, or an
    `https` address without user, query or fragment. `conversionReviewVersions` must include `v1` or `v1beta1`.
  wrong: |
    # Under the CRD's spec:
    conversion:
      strategy: Webhook
      webhook:
        clientConfig: {url: "http://example.com/convert"}
        conversionReviewVersions: [v1]
  right: |
    # Under the CRD's spec:
    conversion:
      strategy: Webhook
      webhook:
        clientConfig: {url: "https://example.com/convert"}
        conversionReviewVersions: [v1]

# A CRD's schemas

- id: missing-type
  title: A schema has no type
  level: error
  explanation: |
    The root, every field and the items of every list need a `type`. Only a schema with `x-kubernetes-int-or-string`
    or `x-kubernetes-preserve-unknown-fields` may go without.
  wrong: |
    # Among the fields of spec:
    size: {description: How large the widget is.}
  right: |
    # Among the fields of spec:
    size: {type: string, description: How large the widget is.}

- id: unknown-type
  title: A type is not one of the six that OpenAPI has
  level: error
  explanation: |
    The types are `array`, `boolean`, `integer`, `number`, `object` and `string`. For null, use `nullable: true`.
  wrong: |
    # Among the fields of spec:
    count: {type: int}
  right: |
    # Among the fields of spec:
    count: {type: integer}

- id: array-items
  title: A list does not have one schema for its items
  level: error
  explanation: |
    `type: array` needs `items`, and `items` is one schema, not a list of them.
  wrong: |
    # Among the fields of spec:
    hosts: {type: array}
  right: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string}}

- id: root-schema
  title: The root has a keyword that only fields may have
  level: error
  explanation: |
    The root is an object that is not nullable and has no `additionalProperties`. With the status subresource it
    also cannot have `allOf`, `anyOf`, `oneOf`, `not`, `enum`, `default`, a limit on its number of properties, or
    list, map and embedding extensions, because `status` is then validated apart from the rest.
  wrong: |
    # Under openAPIV3Schema:
    additionalProperties: true
  right: |
    # Under openAPIV3Schema:
    x-kubernetes-preserve-unknown-fields: true

- id: unsupported-keyword
  title: A keyword of JSON Schema is not allowed in a CRD
  level: error
  explanation: |
    The server refuses `$ref`, `$schema`, `id`, `definitions`, `dependencies`, `patternProperties`,
    `additionalItems` and `uniqueItems: true`.
  wrong: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string}, uniqueItems: true}
  right: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string}, x-kubernetes-list-type: set}

- id: properties-and-map
  title: An object has both properties and additionalProperties
  level: error
  explanation: |
    An object has either named fields or is a map. `additionalProperties: false` is not needed, as unknown fields
    are refused anyway.
  wrong: |
    # Among the fields of spec:
    owner:
      type: object
      properties: {name: {type: string}}
      additionalProperties: false
  right: |
    # Among the fields of spec:
    owner:
      type: object
      properties: {name: {type: string}}

- id: branch-keyword
  title: A branch of allOf, anyOf, oneOf or not describes structure
  level: error
  explanation: |
    Branches only constrain values. `type`, `description`, `title`, `default`, `nullable`, `additionalProperties`,
    the `x-kubernetes-` extensions and a field called `metadata` belong outside them. The one exception is exactly
    `anyOf: [{type: integer}, {type: string}]`, alone or in the first item of `allOf`.
  wrong: |
    # Among the fields of spec:
    port:
      x-kubernetes-int-or-string: true
      oneOf: [{type: integer}, {type: string}]
  right: |
    # Among the fields of spec:
    port:
      x-kubernetes-int-or-string: true
      anyOf: [{type: integer}, {type: string}]

- id: branch-field
  title: A branch at the root constrains a field that is not declared
  level: error
  explanation: |
    Every field and `items` that the root's `allOf`, `anyOf`, `oneOf` or `not` mentions must also be declared
    outside the branch.
  wrong: |
    # Under openAPIV3Schema:
    anyOf: [{properties: {spec: {properties: {size: {minimum: 1}}}}}]
    # Among the fields of spec:
    count: {type: integer}
  right: |
    # Under openAPIV3Schema:
    anyOf: [{properties: {spec: {properties: {count: {minimum: 1}}}}}]
    # Among the fields of spec:
    count: {type: integer}

- id: int-or-string
  title: x-kubernetes-int-or-string is combined with an extension for objects
  level: error
  explanation: |
    A value that is an integer or a string can neither keep unknown fields nor be an embedded resource.
  wrong: |
    # Among the fields of spec:
    port: {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true}
  right: |
    # Among the fields of spec:
    port: {x-kubernetes-int-or-string: true}

- id: embedded-resource
  title: An embedded resource is not an object with fields
  level: error
  explanation: |
    With `x-kubernetes-embedded-resource`, a schema has `type: object`, has `properties` or keeps unknown fields,
    and has no `additionalProperties`. It cannot lie inside another resource's `metadata`.
  wrong: |
    # Among the fields of spec:
    template: {type: object, x-kubernetes-embedded-resource: true}
  right: |
    # Among the fields of spec:
    template:
      type: object
      x-kubernetes-embedded-resource: true
      x-kubernetes-preserve-unknown-fields: true

- id: metadata-schema
  title: The schema redefines apiVersion, kind or metadata
  level: error
  explanation: |
    `apiVersion` and `kind` are strings and `metadata` is an object, at the root and in embedded resources. At the
    root none of them has a default, and `metadata` may only constrain `name` and `generateName`.
  wrong: |
    # Under openAPIV3Schema:
    properties:
      metadata:
        type: object
        properties: {namespace: {type: string, maxLength: 20}}
  right: |
    # Under openAPIV3Schema:
    properties:
      metadata:
        type: object
        properties: {name: {type: string, maxLength: 20}}

- id: list-type
  title: x-kubernetes-list-type does not fit the list
  level: error
  explanation: |
    It is `atomic`, `set` or `map`, and only on an array. The items of a set are scalars or atomic, the items of a
    map are objects, and neither are nullable.
  wrong: |
    # Among the fields of spec:
    rules:
      type: array
      x-kubernetes-list-type: set
      items: {type: object}
  right: |
    # Among the fields of spec:
    rules:
      type: array
      x-kubernetes-list-type: set
      items: {type: object, x-kubernetes-map-type: atomic}

- id: list-map-keys
  title: The keys of a list cannot identify its items
  level: error
  explanation: |
    `x-kubernetes-list-map-keys` and `x-kubernetes-list-type: map` go together. Each key is named once and is a
    scalar field of the items that is not nullable, and is either required or has a default.
  wrong: |
    # Among the fields of spec:
    ports:
      type: array
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        properties: {name: {type: string}}
  right: |
    # Among the fields of spec:
    ports:
      type: array
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        properties: {name: {type: string}}
        required: [name]

- id: map-type
  title: x-kubernetes-map-type does not fit the schema
  level: error
  explanation: |
    It is `atomic` or `granular`, and only on an object.
  wrong: |
    # Among the fields of spec:
    selector: {type: object, x-kubernetes-map-type: set}
  right: |
    # Among the fields of spec:
    selector: {type: object, x-kubernetes-map-type: atomic}

- id: pattern-syntax
  title: A pattern is not a regular expression to Go
  level: error
  explanation: |
    The server uses RE2 syntax, which has no lookahead, lookbehind, backreferences or possessive repeats, and counts
    to at most 1,000. What a pattern cannot say, a CEL rule often can.
  wrong: |
    # Among the fields of spec:
    name: {type: string, pattern: "^(?!kube-)"}
  right: |
    # Among the fields of spec:
    name: {type: string, not: {pattern: "^kube-"}}

- id: invalid-default
  title: A default does not fit its own schema
  level: error
  explanation: |
    A default is validated as written, before the defaults of its own fields are filled in. It must meet every
    keyword and CEL rule, and have no unknown fields.
  wrong: |
    # Among the fields of spec:
    replicas: {type: integer, minimum: 1, default: 0}
  right: |
    # Among the fields of spec:
    replicas: {type: integer, minimum: 1, default: 1}

# What the server accepts and the author may regret

- id: ignored-keyword
  title: An unknown keyword is dropped without a word
  level: warning
  explanation: |
    Below `items` and `additionalProperties` the server does not decode strictly. A misspelt keyword there is
    accepted and has no effect.
  wrong: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string, maxlength: 253}}
  right: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string, maxLength: 253}}

- id: unknown-format
  title: A string's format is a near miss of one that the server checks
  level: warning
  explanation: |
    The server accepts any `format` and ignores those that it does not know. This is reported where the name looks
    like a slip for a known one.
  wrong: |
    # Among the fields of spec:
    since: {type: string, format: dateTime}
  right: |
    # Among the fields of spec:
    since: {type: string, format: date-time}

- id: required-undeclared
  title: required names a field that is not declared
  level: warning
  explanation: |
    An undeclared field is refused or pruned before `required` is checked, so no object can meet the schema.
  wrong: |
    # Among the fields of spec:
    owner:
      type: object
      required: [nmae]
      properties: {name: {type: string}}
  right: |
    # Among the fields of spec:
    owner:
      type: object
      required: [name]
      properties: {name: {type: string}}

- id: impossible-bounds
  title: No value can meet the bounds
  level: warning
  explanation: |
    The server does not compare a lower bound with its upper one, nor require `multipleOf` to be positive. It
    accepts the CRD and then refuses every value. For a whole number it first makes a 64-bit integer of each bound,
    so a `multipleOf` below 1 and a `maximum` of 9223372036854775807 refuse all whole numbers.
  wrong: |
    # Among the fields of spec:
    replicas: {type: integer, minimum: 10, maximum: 1}
  right: |
    # Among the fields of spec:
    replicas: {type: integer, minimum: 1, maximum: 10}

- id: impossible-enum
  title: A value of an enum can never be used
  level: warning
  explanation: |
    A value must meet the type and every other keyword as well as the enum.
  wrong: |
    # Among the fields of spec:
    version: {type: string, enum: [1.2, 1.3]}
  right: |
    # Among the fields of spec:
    version: {type: string, enum: ["1.2", "1.3"]}

- id: unchecked-default
  title: A default is wrong in a way that the server does not check
  level: warning
  explanation: |
    The server does not look at defaults below `additionalProperties`, at the type of an integer-or-string default,
    or for repeated items. It accepts the CRD and then refuses each object that gets the default.
  wrong: |
    # Among the fields of spec:
    zones:
      type: array
      items: {type: string}
      x-kubernetes-list-type: set
      default: [a, a]
  right: |
    # Among the fields of spec:
    zones:
      type: array
      items: {type: string}
      x-kubernetes-list-type: set
      default: [a, b]

- id: undeclared-path
  title: A printer column or scale path leads to no declared field
  level: warning
  explanation: |
    The server does not compare these paths with the schema. An undeclared field is never stored, so the column
    stays empty, or scaling does nothing.
  wrong: |
    # In a version:
    additionalPrinterColumns: [{name: Color, type: string, jsonPath: .spec.colour}]
    # Among the fields of spec:
    color: {type: string}
  right: |
    # In a version:
    additionalPrinterColumns: [{name: Color, type: string, jsonPath: .spec.color}]
    # Among the fields of spec:
    color: {type: string}

- id: too-large-to-apply
  title: An object is too large for client-side kubectl apply
  level: warning
  explanation: |
    `kubectl apply` copies the object into an annotation, and annotations hold at most 256 KiB. Users must install
    it with `kubectl apply --server-side` or `kubectl create`. Leaving out descriptions, with controller-gen's
    `crd:maxDescLen=0`, often brings it under the limit.
  wrong: |
    # Among the fields of spec:
    size: {type: string, description: <300 KiB of text>}
  right: |
    # Among the fields of spec:
    size: {type: string, description: How large the widget is.}

# Hazards for generated code

- id: one-item-list
  title: A list of at most one object may be flattened
  level: warning
  explanation: |
    Pulumi's bridge and Crossplane's generators turn a list with a limit of one item into a plain object. If the
    limit rises, which is a compatible change on the wire, the generated field changes its type and often its name.
    Where there will only ever be one, declare an object.
  wrong: |
    # Among the fields of spec:
    backend:
      type: array
      maxItems: 1
      items: {type: object, properties: {host: {type: string}}}
  right: |
    # Among the fields of spec:
    backend: {type: object, properties: {host: {type: string}}}

- id: name-collision
  title: Two fields get the same name in generated code
  level: warning
  explanation: |
    Generators change the case of names and drop their punctuation. Fields of one object that differ in nothing else
    collide, and one of them is renamed or lost.
  wrong: |
    # Among the fields of spec:
    podIP: {type: string}
    pod_ip: {type: string}
  right: |
    # Among the fields of spec:
    podIP: {type: string}
    hostIP: {type: string}

- id: untyped-field
  title: A field can only be any in generated code
  level: warning
  explanation: |
    Nothing in the schema says whether the value is an object, a list or a scalar, so generated code cannot check
    it.
  wrong: |
    # Among the fields of spec:
    values: {x-kubernetes-preserve-unknown-fields: true}
  right: |
    # Among the fields of spec:
    values: {type: object, x-kubernetes-preserve-unknown-fields: true}

- id: damaged-schema
  title: A type, limit or flag in a provider's schema cannot be read
  level: error
  explanation: |
    Terraform and Pulumi never write such a value, so the file was edited or damaged. The value is ignored: a field
    with an unknown type becomes `any`, and a block without its `max_items` is a list where the SDK has an object.
  language: json
  wrong: |
    {"format_version": "1.0", "provider_schemas": {"example.com/acme/shop": {"resource_schemas": {
      "shop_cart": {"block": {"attributes": {"name": {"type": "strng", "required": true}}}}
    }}}}
  right: |
    {"format_version": "1.0", "provider_schemas": {"example.com/acme/shop": {"resource_schemas": {
      "shop_cart": {"block": {"attributes": {"name": {"type": "string", "required": true}}}}
    }}}}

- id: dangling-reference
  title: A reference names a type that the document does not define
  level: error
  explanation: |
    The field has no type in a generated SDK. Where a plain `type` stands beside the reference, generators can fall
    back on that, and this is a warning. References into other packages are not followed.
  language: json
  wrong: |
    {
      "name": "shop",
      "resources": {
        "shop:index:Cart": {"inputProperties": {"item": {"$ref": "#/types/shop:index:Itme"}}}
      },
      "types": {"shop:index:Item": {"type": "object", "properties": {"name": {"type": "string"}}}}
    }
  right: |
    {
      "name": "shop",
      "resources": {
        "shop:index:Cart": {"inputProperties": {"item": {"$ref": "#/types/shop:index:Item"}}}
      },
      "types": {"shop:index:Item": {"type": "object", "properties": {"name": {"type": "string"}}}}
    }

# Manifests

- id: not-a-manifest
  title: A document has no apiVersion or no kind
  level: error
  explanation: |
    Without both, it is not a Kubernetes object. In a folder, a file is passed over unless one of its documents has
    two of `apiVersion`, `kind`, `metadata` and `spec`.
  wrong: |
    # In a manifest:
    kind: null
  right: |
    # In a manifest:
    kind: Widget

- id: no-schema
  title: No schema is known for a kind
  level: error
  explanation: |
    The object was not checked, which is not the same as valid. Add its CRD or OpenAPI document with another
    `--schema`. With `--ignore-missing-schemas` such objects are only counted.
  wrong: |
    # In a manifest:
    kind: Wigdet
  right: |
    # In a manifest:
    kind: Widget

- id: version-not-served
  title: The CRD does not serve this version
  level: error
  explanation: |
    The version is missing from the CRD, or has `served: false`. `schemaview migrate` can move manifests to a served
    one.
  wrong: |
    # In a manifest:
    apiVersion: example.com/v1beta1
  right: |
    # In a manifest:
    apiVersion: example.com/v1

- id: deprecated-version
  title: The version is deprecated
  level: warning
  explanation: |
    The server accepts the object and sends the same warning.
  wrong: |
    # In a version:
    deprecated: true
    # In a manifest:
    apiVersion: example.com/v1
  right: |
    # In a version:
    deprecated: false
    # In a manifest:
    apiVersion: example.com/v1

- id: not-in-enum
  title: A value is not one of those that the enum lists
  level: error
  explanation: |
    Values are compared exactly, letter case included. A nullable field with an enum does not accept null.
  wrong: |
    # Among the fields of spec:
    policy: {type: string, enum: [Always, Never]}
    # In a manifest:
    spec: {policy: always}
  right: |
    # Among the fields of spec:
    policy: {type: string, enum: [Always, Never]}
    # In a manifest:
    spec: {policy: Always}

- id: out-of-range
  title: A number is outside its bounds or is not a multiple
  level: error
  explanation: |
    This covers `minimum`, `maximum` and `multipleOf`. The count of replicas of a resource with the scale
    subresource must also be an integer from 0 to 2,147,483,647.
  wrong: |
    # Among the fields of spec:
    port: {type: integer, maximum: 65535}
    # In a manifest:
    spec: {port: 80800}
  right: |
    # Among the fields of spec:
    port: {type: integer, maximum: 65535}
    # In a manifest:
    spec: {port: 8080}

- id: wrong-size
  title: A string, list or object is too long or too short
  level: error
  explanation: |
    This covers the lower and upper limits on length, items and properties. A string's length is counted in
    characters, not bytes.
  wrong: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string}, minItems: 1}
    # In a manifest:
    spec: {hosts: []}
  right: |
    # Among the fields of spec:
    hosts: {type: array, items: {type: string}, minItems: 1}
    # In a manifest:
    spec: {hosts: [example.com]}

- id: pattern-mismatch
  title: A string does not match its pattern
  level: error
  explanation: |
    A pattern may match anywhere in the string unless it has `^` and `$`. As in Go, `\w` and `\d` are ASCII, and `$`
    does not match before a final line break.
  wrong: |
    # Among the fields of spec:
    zone: {type: string, pattern: "^[a-z]+$"}
    # In a manifest:
    spec: {zone: West}
  right: |
    # Among the fields of spec:
    zone: {type: string, pattern: "^[a-z]+$"}
    # In a manifest:
    spec: {zone: west}

- id: format-mismatch
  title: A string is not in its format
  level: error
  explanation: |
    The server checks formats such as `date-time`, `duration`, `byte`, `ipv4`, `cidr` and `uuid`, and ignores those
    that it does not know.
  wrong: |
    # Among the fields of spec:
    since: {type: string, format: date-time}
    # In a manifest:
    spec: {since: 2024-05-01}
  right: |
    # Among the fields of spec:
    since: {type: string, format: date-time}
    # In a manifest:
    spec: {since: "2024-05-01T00:00:00Z"}

- id: branch-mismatch
  title: A value does not meet anyOf, oneOf or not
  level: error
  explanation: |
    `anyOf` needs at least one branch to hold, `oneOf` exactly one, and `not` none. Most often the branches say
    which fields go together.
  wrong: |
    # Among the fields of spec:
    source:
      type: object
      properties: {git: {type: string}, image: {type: string}}
      oneOf: [{required: [git]}, {required: [image]}]
    # In a manifest:
    spec: {source: {git: shop.git, image: shop}}
  right: |
    # Among the fields of spec:
    source:
      type: object
      properties: {git: {type: string}, image: {type: string}}
      oneOf: [{required: [git]}, {required: [image]}]
    # In a manifest:
    spec: {source: {image: shop}}

- id: duplicate-item
  title: A list repeats an item or a key
  level: error
  explanation: |
    The items of a list with `x-kubernetes-list-type: set` must differ. With `map`, their keys must, after defaults
    are filled in.
  wrong: |
    # Among the fields of spec:
    zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
    # In a manifest:
    spec: {zones: [a, b, a]}
  right: |
    # Among the fields of spec:
    zones: {type: array, items: {type: string}, x-kubernetes-list-type: set}
    # In a manifest:
    spec: {zones: [a, b]}
