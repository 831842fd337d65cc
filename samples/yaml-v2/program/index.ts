import * as k8s from "@pulumi/kubernetes";

function label(obj: any) {
    obj.metadata.labels = { ...obj.metadata.labels, team: "shop" };
}

const shop = new k8s.yaml.ConfigFile("shop", {
    file: "shop.yaml",
    transformations: [label],
});

export const address = shop.getResource("v1/Service", "web").spec.clusterIP;
