export * as cloud from "@pulumi/digitalocean";
export * from "./routes";
export { default as edge } from "./edge";
