import { apiextensions } from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

export class Reporting extends pulumi.ComponentResource {
    readonly database: apiextensions.CustomResource;

    constructor() {
        super("shop:index:Reporting", "reporting");
        this.database = new apiextensions.CustomResource("reports", {
            apiVersion: "storage.example.com/v1", kind: "Database",
            spec: { engine: "mysql", replicas: 1, storage: { size: "5Gi" } },
        }, { parent: this });
    }
}
