apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: { tier: front }
spec: { replicas: 2 }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: jobs
  labels: { tier: back }
spec: { replicas: 1 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
spec: { serviceName: cache }
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec: { type: LoadBalancer }
