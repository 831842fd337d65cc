import * as pulumi from "@pulumi/pulumi";
import * as linode from "@pulumi/linode";

const scriptId = new pulumi.Config().getNumber("script") ?? 607433;
const script = linode.getStackScript({ id: scriptId });
const servers = ["a", "b"].map(name => new linode.Instance(name, { stackscriptId: script.then(s => s.id), region: "eu-west" }));

new linode.Firewall("web", {
    label: "web",
    inboundPolicy: "DROP",
    outboundPolicy: "ACCEPT",
    linodes: servers.map(server => server.id as any),
});

export const next = script.then(s => s.id + 1);
export const label = script.then(s => `script ${s.id}`);
export const raw = script.then(s => s.id);
