apiVersion: nimbus.example.com/v1beta1
kind: Bucket
metadata:
  name: invoices
spec:
  region: eu-north
  versioning:
    # The auditors ask for a year.
    - enabled: true
      retention:
        - days: 365
---
apiVersion: nimbus.example.com/v1beta1
kind: Bucket
metadata:
  name: landing-pages
spec:
  region: eu-north
  websites:
    - indexPage: index.html
    - indexPage: start.html
