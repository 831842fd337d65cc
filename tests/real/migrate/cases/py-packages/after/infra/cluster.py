import pulumi
from pulumi_linode import Instance


class Cluster(pulumi.ComponentResource):
    def __init__(self, name, size):
        super().__init__("example:index:Cluster", name)
        self.servers = []
        for number in range(size):
            self.servers.append(Instance(f"{name}-{number}", region="eu-west", opts=pulumi.ResourceOptions(parent=self)))
        self.register_outputs({"leader": self.leader})

    @property
    def leader(self):
        return self.servers[0]
