import * as pulumi from "@pulumi/pulumi";
import * as tls from "@pulumi/tls";

const key = new tls.PrivateKey("key", { algorithm: "RSA" });
const common = { keyAlgorithm: "RSA", privateKeyPem: key.privateKeyPem };

const wanted: tls.types.input.CertRequestSubject[] = [];
if (new pulumi.Config().get("anonymous") === undefined) {
    wanted.push({ commonName: "first" });
}
const first = new tls.CertRequest("first", { ...common, subjects: wanted });
new tls.CertRequest("derived", { ...common, subjects: key.id.apply(id => [{ serialNumber: id }]) });

export const all = first.subjects;
export const count = first.subjects.apply(subjects => subjects.length);
export const name = first.subjects.apply(subjects => subjects[0].commonName);
export const text = pulumi.all([first.subjects]).apply(([subjects]) => JSON.stringify(subjects));
const only = first.subjects[0];
export const viaName = only.commonName;
