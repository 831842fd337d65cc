import pulumi
import pulumi_nimbus as nimbus

REGION: str = "eu-north"

cluster = nimbus.Cluster(
    "reports",
    name="reports",
    region=REGION,
    # Month-end jobs need the headroom.
    autoscalers=[nimbus.ClusterAutoscalerArgs(min_nodes=1, max_nodes=6)],
    maintenance_window={"day": "saturday", "start_hour": 4},
)

balancer = nimbus.LoadBalancer(
    "reports",
    name="reports",
    region=REGION,
    health_checks=[{"path": "/ready", "interval_seconds": 30}],
)

for number, address in enumerate(["10.0.7.11", "10.0.7.12"]):
    nimbus.Backend(
        f"worker-{number}",
        load_balancer_id=balancer.id,
        address=address,
        port="9000",
    )

pulumi.export("address", balancer.ip_address)
