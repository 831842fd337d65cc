- id: removed
  title: A field, an entry or a version is gone
  explanation: |
    Breaking for whoever sets or reads it. It is only risky where the object still keeps fields that it does not
    declare, and safe for a version that was not served. A Pulumi property is also removed when it leaves one side.
    The fields inside what is removed are not listed.

- id: renamed
  title: A field or an entry has a new name
  explanation: |
    Breaking. A removed name and an added one are taken for a rename when they alone differ only in spelling, are
    singular and plural, or have the same fields, or when the new resource has the old token as an alias. Where only the
    fields speak for it, the message says "seems to be". A Pulumi resource whose token changes in any way, with no alias
    for the old one, is replaced in every stack. A new name for a parameter of a Terraform function is safe.
  before: |
    node_pool: {type: array}
  after: |
    node_pools: {type: array}

- id: list-to-object
  title: A list became an object
  explanation: |
    Breaking: values lose their brackets, and reads lose their `[0]`. A new name that comes with it is part of the same
    change, and the fields inside are paired. It is safe in the SDK of a Terraform provider if the list was a block
    with `max_items` 1, because the SDK had an object all along. `migrate` rewrites it.
  before: |
    encryption:
      type: array
      items: {type: object}
  after: |
    encryption: {type: object}

- id: object-to-list
  title: An object became a list
  explanation: |
    Breaking: values gain brackets, and reads gain a `[0]`. A new name that comes with it is part of the same change,
    and the fields inside are paired. `migrate` rewrites it.

- id: list-to-value
  title: A list of strings, numbers or booleans became one of them
  explanation: |
    Breaking, and migrated like `list-to-object`.

- id: value-to-list
  title: A string, number or boolean became a list of them
  explanation: |
    Breaking, and migrated like `object-to-list`.

- id: type-changed
  title: A value has another type
  explanation: |
    Breaking, with three exceptions. A type that takes all it took before, as a number takes an integer, is safe for
    inputs. One that gives only what it could give before is safe for outputs. And HCL converts to and from strings by
    itself, so in Terraform that is only risky. The name of a named type does not count: types are paired by the
    properties that lead to them.

- id: block-to-attribute
  title: A Terraform block became an attribute
  explanation: |
    Breaking for configurations, which now write it with `=` and cannot make it with `dynamic`. It does not show in the
    SDK. `migrate` rewrites it.

- id: attribute-to-block
  title: A Terraform attribute became a block
  explanation: |
    Breaking for configurations that set it. It does not show in the SDK. `migrate` rewrites it.

- id: now-required
  title: An input has to be given
  explanation: |
    Breaking, whether the input was optional or is new. It is safe when the field has a default. Under the `status` of a
    Kubernetes object it is breaking too: the server refuses a controller's writes that lack the field.

- id: now-optional
  title: A field may be left out, or may be absent
  explanation: |
    Safe for an input. Breaking for an output, since readers counted on it. A cluster or a Terraform state gives back
    what was written, so there a field that is both is safe, and breaks only code on generated types. A Terraform
    attribute that is no longer computed is risky: left out, it is now reset.

- id: now-always-set
  title: An output is always there
  explanation: |
    Safe. In Terraform, this is an attribute that became computed.

- id: now-read-only
  title: A Terraform attribute can no longer be set
  explanation: |
    Breaking for configurations that set it. It can still be read. For `id` it is only risky, since Terraform's older
    SDK marks that as optional everywhere.

- id: now-writable
  title: A Terraform attribute that was only computed can be set
  explanation: |
    Safe.

- id: write-only-changed
  title: A Terraform attribute became write-only, or ceased to be
  explanation: |
    A write-only attribute is not kept in the state and reads as null, which breaks references to it. The reverse is
    risky, since the value is now stored.

- id: enum-imposed
  title: A value is limited to a list for the first time
  explanation: |
    Breaking for inputs and for a Kubernetes `status`, safe for other outputs. A `const` counts as a list of one.

- id: enum-lifted
  title: A value is no longer limited to a list
  explanation: |
    Safe for inputs. Risky for readers of an output, and for code that names the enum's members.

- id: enum-value-removed
  title: An enum lost values
  explanation: |
    Breaking for inputs and for a Kubernetes `status`. For other outputs it is safe, and risky for code that names the
    lost members.

- id: enum-value-added
  title: An enum gained values
  explanation: |
    Safe for inputs. Risky for outputs, whose readers may meet a value that they do not know.

- id: bound-tightened
  title: A limit is new or stricter
  explanation: |
    Breaking for inputs and for a Kubernetes `status`, safe for other outputs.
    It covers the least and greatest value, length, number of items and number of
    keys, `multipleOf` and `uniqueItems`. A Terraform block that is now limited to one item also becomes an object with
    a singular name in the SDK.

- id: bound-loosened
  title: A limit is gone or looser
  explanation: |
    Safe for users of the schema. But when a Terraform block's `max_items` is raised from 1, the SDK's object becomes a
    list with a plural name, which is breaking there.
  language: json
  before: |
    "rule": {"nesting_mode": "list", "max_items": 1}
  after: |
    "rule": {"nesting_mode": "list", "max_items": 5}

- id: pattern-changed
  title: A pattern is new, different or gone
  explanation: |
    For inputs, a new pattern is breaking and a different one is risky: patterns are compared as written. Removing one
    is safe.

- id: format-changed
  title: A format is new, different or gone
  explanation: |
    A new or different format is breaking for inputs. Removing one, or widening a number, is safe. A change of an
    integer's width is risky for code on generated types, since Go, Java and C# spell the widths differently.

- id: nullable-changed
  title: A value may now be null, or may no longer be
  explanation: |
    No longer taking null is breaking for inputs. Allowing it is breaking for readers of an output, and for code on
    generated types.

- id: default-changed
  title: A default is new, different or gone
  explanation: |
    Risky for inputs: whoever leaves the field out gets another value, without having changed anything.

- id: rule-added
  title: A CEL rule is new
  explanation: |
    Breaking, unless the old schema shows that the rule holds for every value that it took, which is safe. Where that
    cannot be worked out and the rule names a field or an enum value that is new too, it is risky.

- id: rule-changed
  title: A CEL rule is different
  explanation: |
    Risky, unless the old schema shows that the new rule holds for all of its values, or for none. A rule is taken for the
    successor of another if it has the same message, or if they are the only ones that came and went.

- id: rule-removed
  title: A CEL rule is gone
  explanation: |
    Safe.

- id: combinator-changed
  title: A oneOf, anyOf, allOf or not is new, different or gone
  explanation: |
    For inputs, a new combinator or a lost alternative is breaking. Removing a combinator is safe, and so is a new
    alternative that cannot clash with an old one. Anything else is risky. The order of branches does not count.

- id: list-type-changed
  title: A list is merged or ordered differently
  explanation: |
    In Kubernetes, a list that becomes a `set` or a `map` refuses duplicates, which is breaking; any other change is
    risky, since server-side apply merges differently. In Terraform, a list that becomes a set can no longer be indexed,
    which is breaking, and the reverse is risky.

- id: map-type-changed
  title: A map is merged differently
  explanation: |
    Risky: with `x-kubernetes-map-type: atomic` one manager owns the whole map, and without it each key has its own.

- id: unknown-fields-changed
  title: An object treats fields that it does not declare differently
  explanation: |
    Breaking when they were kept and are now dropped, and safe the other way. It also covers
    `x-kubernetes-embedded-resource`, which demands `apiVersion` and `kind`.

- id: secret-changed
  title: A value became a secret, or ceased to be one
  explanation: |
    Risky both ways. A Terraform output that passes on a sensitive value has to be marked as sensitive, and a value that
    is no longer secret shows in plans, logs and stack outputs.

- id: keyword-changed
  title: Another keyword is new, different or gone
  explanation: |
    Any keyword without a kind of its own, such as Pulumi's `replaceOnChanges` and `defaultInfo`, so that nothing passes
    unseen. It is risky, unless it only documents. An input that becomes `plain` refuses outputs, which is breaking.

- id: signature-changed
  title: A Pulumi function is called differently
  explanation: |
    A function without inputs has no parameter for them. When it gains its first input or loses its last, the options
    move, which breaks calls that pass options. So does another order of `multiArgumentInputs`. A method that calls
    another function is risky.

- id: sdk-changed
  title: A name or a shape changes only in generated code
  explanation: |
    Safe for users of the schema, breaking for code on generated types. For instance, a Terraform list loses its plural
    name in the SDK when a new sibling takes it, or a Pulumi type or enum member is renamed.

- id: scope-changed
  title: A kind went from namespaced to cluster-wide, or back
  explanation: |
    Breaking. The API server refuses to change the scope of an established definition.

- id: names-changed
  title: A kind's names or categories are different
  explanation: |
    A new plural is breaking: it is part of every address and RBAC rule. A lost singular, short name or category is
    risky, since scripts may use it, and so is another list kind.

- id: served-changed
  title: A version is no longer served, or is served now
  explanation: |
    Breaking when it is no longer served, since manifests and clients that name it fail.

- id: storage-version-moved
  title: Objects are stored in another version
  explanation: |
    Risky: stored objects have to be written again before the old version can go. The old storage version is also
    compared with the new one, and those changes name both entries. `migrate` moves manifests to the new version.

- id: stored-version-removed
  title: A version that objects are stored in is gone
  explanation: |
    Breaking: the API server refuses a definition that lacks a version in `status.storedVersions`. The old storage
    version always counts as stored. With a cluster as the old source, so does every version in that list.

- id: versions-differ
  title: Served versions differ, and no webhook converts between them
  explanation: |
    Risky: what is written in the other version is stored as it is, and the storage version drops or misreads it. Only
    differences that the old definition did not have are reported.

- id: conversion-changed
  title: A kind has another conversion strategy or webhook
  explanation: |
    Risky: with `Webhook` the versions depend on a running service, and with `None` their fields are not converted.

- id: subresource-changed
  title: The status or scale subresource is new, different or gone
  explanation: |
    Losing one is breaking: controllers write `status` through it, and autoscalers and `kubectl scale` need `scale`.
    Gaining `status` is risky, as it is then ignored in writes to the object. Other paths for `scale` are risky.

- id: selectable-field-changed
  title: A selectable field is new or gone
  explanation: |
    Losing one is breaking: the server refuses a `--field-selector` that names it.

- id: column-changed
  title: A printer column is new, different or gone
  explanation: |
    Safe: it changes only the table that `kubectl get` prints.

- id: composition-changed
  title: An XRD chooses compositions or publishes secrets differently
  explanation: |
    Another default or enforced composition, or another default policy, is risky. A key that the connection secret loses
    is breaking.

- id: not-compared
  title: A type, a limit or a flag could not be read
  explanation: |
    Breaking, since it may hide any change. `schemaview check` gives the line. Write the schema again with its own tool.

- id: deprecation-changed
  title: Something is deprecated, or no longer is
  explanation: |
    Safe for now. The message quotes the notice.

- id: added
  title: A field, an entry or a version is new
  explanation: |
    Safe. It is risky where the object kept undeclared fields before, since a value under that name may now be refused.
    A new input that is required is reported as `now-required`.

- id: description-changed
  title: A description, an example or a message is reworded
  explanation: |
    Safe. Text that is only wrapped differently is no change.
