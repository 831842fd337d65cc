import * as courier from "@pulumi/courier";
import "./reports";

const orders = new courier.Queue("orders", {
    name: "orders",
    timeout: 30,
    tier: "premium",
});

// A card must not be charged twice.
const payments = new courier.Queue("payments", {
    name: "payments",
    timeout: 120,
    disableRetries: true,
    legacyHeaders: true,
});

export const urls = [orders.url, payments.url];
export const paymentDeadline = payments.timeout;
