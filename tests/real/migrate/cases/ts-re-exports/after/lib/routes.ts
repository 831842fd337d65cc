import { input } from "@pulumi/digitalocean/types";

export type Routes = input.AppSpecServiceRoute;

export const mount = (name: string): Routes => ({ path: `/${name}` });
