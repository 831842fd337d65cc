# Names and texts that are legal in a CRD and mean something else in some target language.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: hazards.default.example.com}
    spec:
      group: default.example.com
      scope: Cluster
      names: {kind: Hazard, plural: hazards}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              description: "Ends */ it \"\"\" C:\\users \\u000a </summary> @deprecated \u2028x \u202e \ufeff \r y \u0085 é\n+build x\n\\"
              properties: &words
                "id": {type: string}
                "urn": {type: string}
                "get": {type: string}
                "args": {type: string}
                "opts": {type: string}
                "self": {type: string}
                "super": {type: string}
                "name": {type: string}
                "options": {type: string}
                "value": {type: string}
                "str": {type: string}
                "int": {type: string}
                "bool": {type: string}
                "float": {type: string}
                "dict": {type: string}
                "items": {type: string}
                "keys": {type: string}
                "values": {type: string}
                "builder": {type: string}
                "build": {type: string}
                "class": {type: string}
                "constructor": {type: string}
                "getProvider": {type: string}
                "toString": {type: string}
                "hazard": {type: string}
                "Hazard": {type: string}
                "empty": {type: string}
                "extra": {type: string}
                "pulumi": {type: string}
                "java": {type: string}
                "com": {type: string}
                "elem": {type: string}
                "elementType": {type: string}
                "type": {type: string}
                "Self": {type: string}
                "crate": {type: string}
                "resource_name": {type: string}
                "object_name": {type: string}
                "outputs": {type: string}
                "defaults": {type: string}
                "__proto__": {type: string}
                "__init__": {type: string}
                "_": {type: string}
                "-": {type: string}
                "é": {type: string}
                "1": {type: string}
                "$": {type: string}
                "a`b": {type: string}
                "a,b": {type: string}
                "say \"hi\"\\": {type: boolean}
                "../../up": {type: object, properties: {"*/": {type: integer}}}
                codes: {type: array, items: {type: integer, enum: [-1, 0, 4294967296]}}
                ratio: {type: number, enum: [0.5, 1]}
                port: {x-kubernetes-int-or-string: true, enum: [80, http]}
                mode: {type: string, enum: [Self, self, None, "1", "-", Args, Output, Array, "*/", "a\nb", HazardMode]}
                deep: {type: array, items: {type: array, items: {type: object, additionalProperties: {type: array, items: {type: string}}}}}
                pet: {type: object, additionalProperties: &pet {type: object, properties: {legs: {type: integer}}}}
                petMap: {type: array, items: *pet}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                opens: {type: array, items: {type: object, nullable: true, x-kubernetes-preserve-unknown-fields: true, properties: {extra: {type: string}}}}
                embedded: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, properties: {spec: *pet}}
        - name: v2
          served: true
          storage: false
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                spec: {type: object, required: [items, self], properties: *words}
  - &kind
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    spec: &spec
      group: types.example.com
      scope: Namespaced
      names: {kind: Plain, plural: plains}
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
                  required: [tier]
                  properties:
                    tier: {type: string, enum: [gold]}
                    pets: {type: array, items: *pet}
                    output: *pet
                    size: {x-kubernetes-int-or-string: true, nullable: true}
                    rest: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Any, plural: anys}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Array, plural: arrays}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: BTreeMap, plural: btreemaps}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Box, plural: boxs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Builder, plural: builders}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Clone, plural: clones}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Context, plural: contexts}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Debug, plural: debugs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Default, plural: defaults}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Either, plural: eithers}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Empty, plural: emptys}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Get, plural: gets}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Input, plural: inputs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Inputs, plural: inputss}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Integer, plural: integers}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: List, plural: lists}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Literal, plural: literals}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Map, plural: maps}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Mapping, plural: mappings}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Object, plural: objects}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: ObjectMeta, plural: objectmetas}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Option, plural: options}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Optional, plural: optionals}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Output, plural: outputs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Outputs, plural: outputss}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Promise, plural: promises}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Provider, plural: providers}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Record, plural: records}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Result, plural: results}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Self, plural: selfs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Sequence, plural: sequences}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Some, plural: somes}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: String, plural: strings}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: System, plural: systems}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: T, plural: ts}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Type, plural: types}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Union, plural: unions}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Vec, plural: vecs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: None, plural: nones}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: Guest, plural: guests}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: GuestArgs, plural: guestargss}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: GuestSpec, plural: guestspecs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: GuestSpecArgs, plural: guestspecargss}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: GuestSpecOutput, plural: guestspecoutputs}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: GuestSpecPets, plural: guestspecpetss}}}
  - {<<: *kind, spec: {<<: *spec, names: {kind: NewGuest, plural: newguests}}}
  - {<<: *kind, spec: {<<: *spec, group: pulumi.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: k8s.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: support.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: 1password.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: system.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: self.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: internal.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: meta.example.com}}
  - {<<: *kind, spec: {<<: *spec, group: index.example.com}}
