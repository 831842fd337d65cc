name: certificates
runtime: yaml
variables:
  company:
    - organization: Example Ltd
  shown: ${request.subject}
resources:
  key:
    type: tls:PrivateKey
    properties:
      algorithm: RSA
  request:
    type: tls:index:CertRequest
    properties:
      privateKeyPem: ${key.privateKeyPem}
      subject:
        # The name that browsers check.
        commonName: example.com
        streetAddresses: [1 Main Street]
    options:
      ignoreChanges: ["subject.commonName"]
  copy:
    type: tls:index/certRequest:CertRequest
    properties:
      privateKeyPem: ${key.privateKeyPem}
      subject: ${request.subject}
  authority:
    type: tls:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 24
      allowedUses: [cert_signing]
      subject: ${company[0]}
outputs:
  name: ${request.subject.commonName}
  line: ${shown.commonName} of ${company[0].organization}
