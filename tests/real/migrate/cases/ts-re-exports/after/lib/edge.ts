import { getLoadBalancer } from "@pulumi/digitalocean";

export default function () {
    return getLoadBalancer({ name: "edge" });
}
