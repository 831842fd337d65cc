import * as courier from "@pulumi/courier";

for (const period of ["daily", "weekly"]) {
    new courier.Queue(`reports-${period}`, {
        name: `reports-${period}`,
        timeout: 900, // a large report takes ten minutes
        tier: "basic",
        legacyHeaders: false,
    });
}
