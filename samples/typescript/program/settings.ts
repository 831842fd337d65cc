export const region = "eu-north";

export const healthCheck = {
    path: "/healthz",
    intervalSeconds: 10,
};
