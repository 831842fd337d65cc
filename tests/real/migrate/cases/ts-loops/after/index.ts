import * as digitalocean from "@pulumi/digitalocean";

const paths: Record<string, string | undefined> = { orders: "/orders", cron: undefined };

const services: digitalocean.types.input.AppSpecService[] = [];
for (const [name, path] of Object.entries(paths)) {
    const service: digitalocean.types.input.AppSpecService = { name };
    if (path) {
        service.routes = [{ path }];
    }
    services.push(service);
}

const staticSites: digitalocean.types.input.AppSpecStaticSite[] = [];
["docs", "blog"].forEach(name => {
    const routes = name === "docs" ? { path: "/docs" } : undefined;
    staticSites.push({ name, routes: routes ? [routes] : undefined });
});

new digitalocean.App("shop", { spec: { name: "shop", services, staticSites } }, {
    ignoreChanges: services.map((_, i) => `spec.services[${i}].routes[0].path`),
});
