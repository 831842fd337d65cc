import * as k8s from "@pulumi/kubernetes";
import { CustomResource as Untyped } from "@pulumi/kubernetes/apiextensions";
import * as pulumi from "@pulumi/pulumi";
import { Reporting } from "./parts/reporting";

const API = "storage.example.com/v1";
const size = pulumi.output("20Gi");

const orders = new k8s.apiextensions.CustomResource("orders", {
    apiVersion: API,
    kind: "Database",
    metadata: { namespace: "shop" },
    spec: {
        engine: "postgres",
        storage: { size, className: "fast" },
        backup: { schedule: "@daily", volumeClaim: "backups" },
        users: ["api", "batch"].map(name => ({ name })),
        parameters: { maxConnections: "200" },
    },
}, { protect: true });

function cache(name: string): Untyped {
    return new Untyped(name, { spec: { engine: "mysql", storage: { size: "1Gi" } }, apiVersion: API, kind: "Database" });
}

// A kind without a CRD stays as it is.
const other = new Untyped("other", { apiVersion: "other.example.com/v1", kind: "Thing", spec: { colour: "red" } });

new k8s.core.v1.ConfigMap("settings", { data: { storageClass: (orders as any).spec.storage.className } });

// @ts-ignore
export const claim = orders.spec.backup.volumeClaim;
// @ts-expect-error the class has no spec
export const users = orders.spec.apply(spec => spec.users.map(user => user.name));
export const cacheSize = (<any>cache("cache")).spec.storage.size;
export const reporting = (new Reporting().database as any).spec.engine;
// @ts-ignore: not declared
export const schedule = orders.spec.backup.apply(backup => backup.schedule);
const engineOf = (database: Untyped) => (database as any).spec.engine;
export const engine = engineOf(orders);
export const colour = (other as any).spec.colour;
export const phase = (orders as any).status?.phase;
