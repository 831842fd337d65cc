name: tls
resources:
  tls:index/privateKey:PrivateKey:
    inputProperties:
      algorithm: {type: string}
    properties:
      privateKeyPem: {type: string}
  tls:index/certRequest:CertRequest:
    inputProperties:
      privateKeyPem: {type: string}
      subject: {$ref: "#/types/tls:index:Subject"}
    properties:
      subject: {$ref: "#/types/tls:index:Subject"}
  tls:index/selfSignedCert:SelfSignedCert:
    inputProperties:
      privateKeyPem: {type: string}
      subject: {$ref: "#/types/tls:index:Subject"}
types:
  tls:index:Subject:
    type: object
    properties:
      commonName: {type: string}
      organization: {type: string}
