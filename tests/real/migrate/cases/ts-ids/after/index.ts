import * as pulumi from "@pulumi/pulumi";
import * as linode from "@pulumi/linode";

const scriptId = new pulumi.Config().getNumber("script") ?? 607433;
const script = linode.getStackScript({ id: String(scriptId) });
const servers = ["a", "b"].map(name => new linode.Instance(name, { stackscriptId: script.then(s => Number(s.id)), region: "eu-west" }));

new linode.Firewall("web", {
    label: "web",
    inboundPolicy: "DROP",
    outboundPolicy: "ACCEPT",
    linodes: servers.map(server => server.id.apply(Number) as any),
});

export const next = script.then(s => Number(s.id) + 1);
export const label = script.then(s => `script ${s.id}`);
export const raw = script.then(s => Number(s.id));
