name: certificates
runtime: yaml
variables:
  company:
    - organization: Example Ltd
  shown: ${request.subjects}
resources:
  key:
    type: tls:PrivateKey
    properties:
      algorithm: RSA
  request:
    type: tls:index:CertRequest
    properties:
      privateKeyPem: ${key.privateKeyPem}
      subjects:
        # The name that browsers check.
        - commonName: example.com
          streetAddresses: [1 Main Street]
    options:
      ignoreChanges: ["subjects[0].commonName"]
  copy:
    type: tls:index/certRequest:CertRequest
    properties:
      privateKeyPem: ${key.privateKeyPem}
      subjects: ${request.subjects}
  authority:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 24
      allowedUses: [cert_signing]
      subjects: ${company}
outputs:
  name: ${request.subjects[0].commonName}
  line: ${shown[0].commonName} of ${company[0].organization}
