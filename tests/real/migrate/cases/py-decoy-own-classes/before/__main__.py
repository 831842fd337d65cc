from types import SimpleNamespace

import pulumi
import pulumi_linode as linode


class Quote:
    def __init__(self, monthly: int):
        self.price = SimpleNamespace(monthly=monthly)
        self.specs = {"memory": 2048}


quotes = {name: Quote(cost) for name, cost in [("small", 5), ("large", 20)]}
servers = [linode.Instance(name, region="eu-west", tags=[f"{quote.price.monthly}-usd"]) for name, quote in quotes.items()]
volume = linode.Volume("data", label="data", region="eu-west", opts=pulumi.ResourceOptions(depends_on=servers))

pulumi.export("memory", [quote.specs["memory"] for quote in quotes.values()])
pulumi.export("addresses", [server.ip_address for server in servers])
pulumi.export("found", [found.specs[0].memory for found in linode.get_instances().instances])
