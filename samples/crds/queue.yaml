# This CRD has mistakes on purpose, to give the Problems screen something to show.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.messaging.example.com
spec:
  group: messaging.example.com
  scope: Namespaced
  names:
    kind: Queue
    plural: queues
    singular: queue
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A durable message queue.
          type: object
          properties:
            spec:
              description: The queue as it should be.
              type: object
              required: [partition]
              x-kubernetes-validations:
                - rule: self.consumers <= self.partitons
                  message: a partition has at most one consumer
              properties:
                partitions:
                  description: How many ordered streams the queue is split into.
                  type: integer
                  default: 4
                  minimum: 1
                consumers:
                  description: How many readers share the work.
                  type: integer
                  default: 1
                retentionHours:
                  description: How long an unread message is kept.
                  type: integer
                  default: 0
                  minimum: 1
                deadLetter:
                  description: Where messages go that keep failing.
                  type: object
                  properties:
                    queueName:
                      description: Another queue in this namespace.
                      type: string
                    afterAttempts:
                      description: How many deliveries to try first.
                      type: integer
                      default: 5
