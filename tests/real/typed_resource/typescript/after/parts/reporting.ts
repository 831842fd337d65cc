import { apiextensions } from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as crds from "../sdks/crds";

export class Reporting extends pulumi.ComponentResource {
    readonly database: crds.storage.v1.Database;

    constructor() {
        super("shop:index:Reporting", "reporting");
        this.database = new crds.storage.v1.Database("reports", {
            spec: { engine: "mysql", replicas: 1, storage: { size: "5Gi" } },
        }, { parent: this });
    }
}
