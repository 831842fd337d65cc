// Prints what the engine is sent, and what the program reads back.
import * as pulumi from "@pulumi/pulumi";
import * as crds from "./crds";
import type { ObjectMetaPatch } from "./crds/meta/v1";
import * as freight from "./freight";
import * as inn from "./inn";

function onlyCompiled(room: inn.Room, args: inn.Room.BillArgs, item: crds.types.input.post_office.v1.Parcel) {
    room.light({ level: 1 });
    const results: [pulumi.Output<number>, pulumi.Output<string>] = [room.bill(args).total, room.key()];
    const metadata: crds.types.input.meta.v1.ObjectMeta = { name: "all" };
    return [results, metadata, new crds.post_office.v1.ParcelList("all", { items: [item] })];
}

function passesOnOptionalOutputs(parcel: crds.post_office.v1.Parcel): crds.types.input.post_office.v1.ParcelSpecPatch {
    return { locker: parcel.spec.locker, homeURL: parcel.spec.homeURL };
}

async function main() {
    const sent: Record<string, unknown> = {};
    await pulumi.runtime.setMocks({
        newResource(args) {
            sent[args.name] = { token: args.type, inputs: args.inputs };
            return { id: "1", state: { ...args.inputs, status: { trackingCode: "T1" } } };
        },
        call: ({ inputs }) => (inputs.left ? { text: inputs.left + inputs.right } : { value: 3 }),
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
    const metadata: ObjectMetaPatch = { name: "first" };
    const patch = new crds.post_office.v1.ParcelPatch("patch", { metadata, spec: { locker: 4 } });
    const depot = new freight.freight.v1.Depot("depot", { spec: { bytes: 5e9 } });
    const town = parcel.spec.apply((spec) => spec.stops?.[0].townName);
    const called = [(await inn.join("b", "a")).text, inn.countOutput()];
    const read: unknown[] = [secretName, town, parcel.status.trackingCode, patch.spec.locker, depot.spec.bytes, ...called];
    pulumi.all(read).apply((read) => console.log(JSON.stringify({ sent, read, depends: dependencies.has(parcel) })));
}

main();
