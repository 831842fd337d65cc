import * as tls from "@pulumi/tls";

const key = new tls.PrivateKey("key", { algorithm: "RSA" });

function defaults(host: string): tls.CertRequestArgs {
    return { keyAlgorithm: "RSA", privateKeyPem: key.privateKeyPem, subject: { commonName: host } };
}

const make = (name: string, extra: Partial<tls.CertRequestArgs> = {}) =>
    new tls.CertRequest(name, { ...defaults(name), ...extra });

function selfSigned(name: string, args: tls.CertRequestArgs) {
    return new tls.SelfSignedCert(name, {
        keyAlgorithm: "RSA",
        privateKeyPem: args.privateKeyPem,
        subject: args.subject,
        allowedUses: ["server_auth"],
        validityPeriodHours: 12,
    });
}

make("plain");
make("renamed", { subject: { commonName: "other", country: "GB" } });
selfSigned("dev", defaults("localhost"));

const late = { ...defaults("late") };
late.subject = { commonName: "later" };
new tls.CertRequest("late", late);
