apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.storage.example.com
spec:
  group: storage.example.com
  scope: Namespaced
  names:
    kind: Database
    plural: databases
    singular: database
    shortNames: [db]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
      schema:
        openAPIV3Schema:
          description: A replicated SQL database with scheduled backups.
          type: object
          required: [spec]
          properties:
            spec:
              description: The database as it should be.
              type: object
              required: [engine, storage]
              properties:
                engine:
                  description: The database server to run.
                  type: string
                  enum: [postgres, mysql]
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the engine cannot be changed
                replicas:
                  description: How many servers to run. One of them takes writes.
                  type: integer
                  format: int32
                  default: 3
                  minimum: 1
                  maximum: 9
                storage:
                  description: The volume that each server gets.
                  type: object
                  required: [size]
                  properties:
                    size:
                      description: The size of the volume, such as 20Gi.
                      type: string
                      pattern: ^[0-9]+(Mi|Gi|Ti)$
                    className:
                      description: The storage class. Defaults to the cluster's own.
                      type: string
                backup:
                  description: When backups are taken and where they go.
                  type: object
                  required: [schedule]
                  oneOf:
                    - required: [bucket]
                    - required: [volumeClaim]
                  properties:
                    schedule:
                      description: A cron expression, in UTC.
                      type: string
                    keep:
                      description: How many backups to keep.
                      type: integer
                      default: 7
                      minimum: 1
                    bucket:
                      description: The address of a bucket of object storage.
                      type: string
                    volumeClaim:
                      description: The name of a claim in this namespace.
                      type: string
                users:
                  description: The accounts to create.
                  type: array
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name:
                        description: The name to log in with.
                        type: string
                        maxLength: 63
                      role:
                        description: What the account may do.
                        type: string
                        enum: [reader, writer, owner]
                        default: reader
                parameters:
                  description: Server settings, passed on as they are.
                  type: object
                  additionalProperties:
                    type: string
            status:
              description: The database as it was last seen.
              type: object
              properties:
                phase:
                  description: Where the database is in its life.
                  type: string
                  enum: [Creating, Ready, Degraded]
                readyReplicas:
                  description: How many servers answer queries.
                  type: integer
                lastBackupTime:
                  description: When the last good backup finished.
                  type: string
                  format: date-time
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: storage.example.com/v1beta1 Database is deprecated; use v1
      schema:
        openAPIV3Schema:
          description: A replicated SQL database with scheduled backups.
          type: object
          required: [spec]
          properties:
            spec:
              description: The database as it should be.
              type: object
              required: [engine, storage]
              properties:
                engine:
                  description: The database server to run.
                  type: string
                  enum: [postgres, mysql]
                replicas:
                  description: How many servers to run. One of them takes writes.
                  type: integer
                  format: int32
                  default: 3
                storage:
                  description: The volume that each server gets. Only the first item is read.
                  type: array
                  items:
                    type: object
                    required: [size]
                    properties:
                      size:
                        description: The size of the volume, such as 20Gi.
                        type: string
                      className:
                        description: The storage class. Defaults to the cluster's own.
                        type: string
                backup:
                  description: When backups are taken and where they go. Only the first item is read.
                  type: array
                  items:
                    type: object
                    required: [schedule]
                    properties:
                      schedule:
                        description: A cron expression, in UTC.
                        type: string
                      keep:
                        description: How many backups to keep.
                        type: integer
                      bucket:
                        description: The address of a bucket of object storage.
                        type: string
