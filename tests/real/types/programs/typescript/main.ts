// Prints what the engine is sent, and what the program reads back.
import * as pulumi from "@pulumi/pulumi";
import * as crds from "./crds";

async function main() {
    const seen: Record<string, unknown> = {};
    await pulumi.runtime.setMocks({
        newResource(args) {
            Object.assign(seen, { token: args.type, inputs: args.inputs });
            return { id: "1", state: { ...args.inputs, status: { trackingCode: "T1" } } };
        },
        call: (args) => args.inputs,
    });
    const parcel = new crds.post_office.v1.Parcel("first", {
        metadata: { name: "first" },
        spec: {
            secretName: pulumi.output("address"),
            "retry-policy": "Never",
            class: "second",
            homeURL: "home",
            dock: 7,
            payload: [{ as_given: "x" }],
            labelsByTown: { some_town: "north" },
            stops: [{ townName: "Ely" }],
            engine: { maxThreads: 2, undeclared_key: true },
        },
    });
    // @ts-expect-error The outputs are typed, not `any`.
    const wrong: pulumi.Output<number> = parcel.spec.secretName;
    const secretName: pulumi.Output<string> = parcel.spec.secretName;
    const dependencies: Set<pulumi.Resource> = await (secretName as any).allResources();
    pulumi.all([secretName, parcel.spec.stops, parcel.status.trackingCode]).apply(([name, stops, code]) => {
        const read = [name, stops?.[0].townName, code];
        console.log(JSON.stringify({ ...seen, read, depends: dependencies.has(parcel) }));
    });
}

main();
