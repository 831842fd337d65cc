import { cloud, mount, edge } from "./lib";
import type { Routes } from "./lib";

const api: Routes = mount("api");
new cloud.App("shop", { spec: { name: "shop", services: [{ name: "api", routes: [api] }] } });

export const probe = edge().then(lb => lb.healthchecks[0].path);
