"use strict";
const pulumi = require("@pulumi/pulumi");
const linode = require("@pulumi/linode");

const servers = new Map();
for (const name of ["a", "b"]) {
    servers.set(name, new linode.Instance(name, { region: "eu-west", type: "g6-nanode-1" }));
}

const memory = {};
for (const [name, server] of servers) {
    const { specs } = server;
    memory[name] = specs[0].memory;
}

module.exports = {
    memory,
    total: pulumi.all([...servers.values()].map(server => server.specs[0].vcpus)).apply(all => all.reduce((a, b) => a + b)),
    monthly: linode.getInstanceType({ id: "g6-nanode-1" }).then(({ prices: [{ monthly }] }) => monthly),
};
