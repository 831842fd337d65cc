import * as k8s from "@pulumi/kubernetes";

const orders = new k8s.apiextensions.CustomResource("orders", {
    apiVersion: "storage.example.com/v1",
    kind: "Database",
    spec: {
        engine: "postgres",
        replicas: 12,
        storage: { size: "20Gi", classname: "fast" },
    },
});

export const size = (orders as any).spec.storage.size;
// @ts-ignore
export const phase = orders.status.phase;
