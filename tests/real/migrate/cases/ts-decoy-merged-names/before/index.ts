import * as pulumi from "@pulumi/pulumi";
import * as linode from "@pulumi/linode";

interface Plan {
    price: { monthly: number };
    specs: { memory: number };
}

const plan = new pulumi.Config().getObject<Plan>("plan");
const web = new linode.Instance("web", { region: "eu-west" });
const volume = new linode.Volume("data", { label: "data", region: "eu-west" }, { dependsOn: [web], parent: web });

export const budget = plan?.price.monthly;
export const memory = plan?.specs.memory;
export const found = linode.getInstances().then(all => all.instances[0].specs[0].memory);
export const size = volume.size;
