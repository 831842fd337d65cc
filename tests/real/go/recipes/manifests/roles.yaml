apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shop:reader
