import * as k8s from "@pulumi/kubernetes";
import { CustomResource as Untyped } from "@pulumi/kubernetes/apiextensions";
import * as pulumi from "@pulumi/pulumi";
import { Reporting } from "./parts/reporting";
import * as crds from "./sdks/crds";

const API = "storage.example.com/v1";
const size = pulumi.output("20Gi");

const orders = new crds.storage.v1.Database("orders", {
    metadata: { namespace: "shop" },
    spec: {
        engine: "postgres",
        storage: { size, className: "fast" },
        backup: { schedule: "@daily", volumeClaim: "backups" },
        users: ["api", "batch"].map(name => ({ name })),
        parameters: { maxConnections: "200" },
    },
}, { protect: true });

function cache(name: string): crds.storage.v1.Database {
    return new crds.storage.v1.Database(name, { spec: { engine: "mysql", storage: { size: "1Gi" } } });
}

// A kind without a CRD stays as it is.
const other = new Untyped("other", { apiVersion: "other.example.com/v1", kind: "Thing", spec: { colour: "red" } });

new k8s.core.v1.ConfigMap("settings", { data: { storageClass: orders.spec.storage.apply(v => v.className!) } });

export const claim = orders.spec.apply(v => v.backup!).volumeClaim;
export const users = orders.spec.apply(spec => spec.users!.map(user => user.name));
export const cacheSize = cache("cache").spec.storage.size;
export const reporting = new Reporting().database.spec.engine;
export const schedule = orders.spec.backup!.apply(backup => backup!.schedule);
const engineOf = (database: crds.storage.v1.Database) => database.spec.engine;
export const engine = engineOf(orders);
export const colour = (other as any).spec.colour;
export const phase = orders.status?.phase;
