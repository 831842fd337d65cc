apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.edge.example.com
spec:
  group: edge.example.com
  scope: Namespaced
  names:
    kind: Route
    plural: routes
    singular: route
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: Sends requests for some host names to services in this namespace.
          type: object
          properties:
            spec:
              description: Which requests go where.
              type: object
              required: [hosts, rules]
              properties:
                hosts:
                  description: The host names to answer for.
                  type: array
                  minItems: 1
                  maxItems: 16
                  x-kubernetes-list-type: set
                  items:
                    type: string
                    maxLength: 253
                rules:
                  description: Tried in order. The first rule that matches takes the request.
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    x-kubernetes-validations:
                      - rule: has(self.service) != has(self.redirect)
                        message: set either service or redirect
                    properties:
                      pathPrefix:
                        description: Matches requests whose path begins with this.
                        type: string
                        default: /
                        pattern: ^/
                      service:
                        description: The service that gets the request.
                        type: object
                        required: [name, port]
                        properties:
                          name:
                            description: The name of the service.
                            type: string
                          port:
                            description: The number or the name of a port.
                            x-kubernetes-int-or-string: true
                      redirect:
                        description: The address to send the client to instead.
                        type: string
                        format: uri
                tls:
                  description: How connections are encrypted.
                  type: object
                  properties:
                    secretName:
                      description: The secret that holds the certificate and its key.
                      type: string
                    minVersion:
                      description: The oldest version of TLS to accept.
                      type: string
                      enum: ["1.2", "1.3"]
                      default: "1.3"
