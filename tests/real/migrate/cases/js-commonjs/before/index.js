const tls = require('@pulumi/tls')
const { request } = require('./requests')

const key = new tls.PrivateKey('key', { algorithm: 'RSA' })
const web = request('web', key, { dnsNames: ['web.example.com'] })
const mail = request('mail', key, { subjects: [{ commonName: 'mail.example.com' }] })

exports.webName = web.subjects[0].commonName
exports.mailNames = mail.subjects.apply(subjects => subjects.map(subject => subject.commonName))
