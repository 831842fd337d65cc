import * as nimbus from "@pulumi/nimbus";
import { healthCheck, region } from "./settings";

const cluster = new nimbus.Cluster("shop", {
    name: "shop",
    region,
    // Sales days need the headroom.
    autoscalers: [{ minNodes: 3, maxNodes: 12 }],
    maintenanceWindow: { day: "sunday", startHour: 2 },
});

const balancer = new nimbus.LoadBalancer("shop", {
    name: "shop",
    region,
    listeners: [{ port: 443, protocol: "https" }],
    healthChecks: [healthCheck],
});

new nimbus.Backend("checkout", {
    loadBalancerId: balancer.id,
    address: "10.0.4.21",
    port: "8080",
});

new nimbus.Bucket("invoices", {
    name: "shop-invoices",
    acl: "private",
    versioning: { enabled: true, keepDays: 90 },
});

export const endpoint = cluster.endpoint;
export const upgradeDay = cluster.maintenanceWindow.apply(window => window?.day);
