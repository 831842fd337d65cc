title: Untyped custom resources
about: A CustomResource is checked against its CRD, and becomes the generated class.
to: crds/database.yaml
recipes: [typed-custom-resource]
