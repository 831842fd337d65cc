import json

import pulumi
from infra import Cluster, plans

cluster = Cluster("web", 2)
first, second = cluster.servers
pulumi.export("first", first.specs.vcpus)
pulumi.export("second", second.specs.apply(lambda specs: json.dumps({"mb": specs.memory})))
pulumi.export("window", cluster.leader.backups.schedule.window)

item = plans.cheapest()
pulumi.export("monthly", item.price.monthly)
item = {"price": {"monthly": 1}}
pulumi.export("budget", item["price"]["monthly"])

for address in plans.network().ipv6s:
    pulumi.export("slaac", [slaac.address for slaac in address.slaacs])
    pulumi.export("link", address.link_locals[0].address)
