import pulumi
import pulumi_linode as linode

servers = {name: linode.Instance(name, region="eu-west", type="g6-nanode-1") for name in ("a", "b")}
volume = linode.Volume("data", label="data", region="eu-west")

devices: "linode.InstanceConfigDevicesArgsDict" = {"sda": {"volume_id": volume.id.apply(int)}}
linode.InstanceConfig("boot", label="boot", linode_id=servers["a"].id.apply(int), devices=devices)

rule: linode.FirewallInboundArgsDict = {"label": "ssh", "action": "ACCEPT", "protocol": "TCP", "ports": "22"}
members = [server.id for server in servers.values()]
linode.Firewall("all", label="all", inbound_policy="DROP", outbound_policy="ACCEPT", inbounds=[rule], linodes=[item.apply(int) for item in members])

for name, server in servers.items():
    pulumi.export(f"{name}_memory", server.specs[0].memory)
