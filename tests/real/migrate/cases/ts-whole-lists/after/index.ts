import * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";

const key = new tls.PrivateKey("key", { algorithm: "RSA" });
const common = { keyAlgorithm: "RSA", privateKeyPem: key.privateKeyPem };

const wanted: tls.types.input.CertRequestSubject[] = [];
if (new pulumi.Config().get("anonymous") === undefined) {
    wanted.push({ commonName: "first" });
}
const first = new tls.CertRequest("first", { ...common, subject: wanted[0] });
new tls.CertRequest("derived", { ...common, subject: key.id.apply(id => ({ serialNumber: id })) });

export const all = first.subject.apply(v => v ? [v] : []);
export const count = first.subject.apply(subjects => (subjects ? [subjects] : []).length);
export const name = first.subject.apply(subjects => subjects!.commonName);
export const text = pulumi.all([first.subject.apply(v => v ? [v] : [])]).apply(([subjects]) => JSON.stringify(subjects));
const only = first.subject;
export const viaName = only.apply(v => v?.commonName);
