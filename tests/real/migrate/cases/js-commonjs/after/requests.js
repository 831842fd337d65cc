const { CertRequest } = require('@pulumi/tls')

function request(name, key, overrides = {}) {
    // Overrides win.
    const args = Object.assign({ keyAlgorithm: 'RSA', subject: { commonName: name } }, overrides)
    args.privateKeyPem = key.privateKeyPem
    return new CertRequest(name, args)
}

module.exports = { request }
