title: Kubernetes manifests
about: Bucket v1beta2 has objects where v1beta1 had lists of one. One manifest has two items, and is left to you.
to: manifests/bucket.yaml
order: 5
