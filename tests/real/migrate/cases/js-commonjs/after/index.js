const tls = require('@pulumi/tls')
const { request } = require('./requests')

const key = new tls.PrivateKey('key', { algorithm: 'RSA' })
const web = request('web', key, { dnsNames: ['web.example.com'] })
const mail = request('mail', key, { subject: { commonName: 'mail.example.com' } })

exports.webName = web.subject.commonName
exports.mailNames = mail.subject.apply(subjects => (subjects ? [subjects] : []).map(subject => subject.commonName))
