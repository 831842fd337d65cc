import { input } from "@pulumi/digitalocean/types";

export type Routes = input.AppSpecServiceRoutes;

export const mount = (name: string): Routes => ({ path: `/${name}` });
