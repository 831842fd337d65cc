// Runs the compiled program in the current folder under Pulumi's mocks, and prints what it registers and exports.
const pulumi = require(require.resolve("@pulumi/pulumi", { paths: ["."] }));

async function main() {
    const resources = {};
    await pulumi.runtime.setMocks({
        newResource({ type, name, inputs }) {
            resources[name] = { type, inputs };
            return { id: name, state: { ...inputs, status: { phase: "Ready" } } };
        },
        call: ({ inputs }) => inputs,
    });
    const outputs = await pulumi.output(require(`${process.cwd()}/out/index.js`)).promise();
    process.once("beforeExit", () => console.log(JSON.stringify({ resources, outputs })));
}

main();
