apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: static-site
spec:
  compositeTypeRef:
    apiVersion: platform.example.com/v1
    kind: Site
  mode: Pipeline
  pipeline:
    - step: resources
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: bucket
            base:
              apiVersion: nimbus.example.com/v1beta1
              kind: Bucket
              spec:
                websites: [{indexPage: index.html}]
            patches:
              - fromFieldPath: spec.homePage
                toFieldPath: spec.websites[0].indexPage
