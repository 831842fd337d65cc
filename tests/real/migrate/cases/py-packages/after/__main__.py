import json

import pulumi
from infra import Cluster, plans

cluster = Cluster("web", 2)
first, second = cluster.servers
pulumi.export("first", first.specs[0].vcpus)
pulumi.export("second", second.specs[0].apply(lambda specs: json.dumps({"mb": specs.memory})))
pulumi.export("window", cluster.leader.backups[0].schedules[0].window)

item = plans.cheapest()
pulumi.export("monthly", item.prices[0].monthly)
item = {"price": {"monthly": 1}}
pulumi.export("budget", item["price"]["monthly"])

for address in plans.network().ipv6s:
    pulumi.export("slaac", [slaac.address for slaac in [address.slaac]])
    pulumi.export("link", address.link_local.address)
