import * as tls from "@pulumi/tls";

const key = new tls.PrivateKey("key", { algorithm: "RSA" });

// Another stack reads this.
export const profile = { keyAlgorithm: "RSA", subjects: [{ commonName: "profile" }] };
new tls.CertRequest("profile", { ...profile, subject: profile.subjects[0], privateKeyPem: key.privateKeyPem });

interface Team {
    keyAlgorithm: string;
    subjects: { commonName: string }[];
}

function forTeam(name: string, team: Team) {
    return new tls.CertRequest(name, { privateKeyPem: key.privateKeyPem, ...team, subject: team.subjects[0] });
}
forTeam("billing", { keyAlgorithm: "RSA", subjects: [{ commonName: "billing" }] });

const audit = { keyAlgorithm: "RSA", privateKeyPem: key.privateKeyPem, subjects: [{ commonName: "audit" }] };
new tls.CertRequest("audit", { ...audit, subject: audit.subjects[0] });
export const auditName = audit.subjects[0].commonName;
