package main

import (
	"github.com/pulumi/pulumi-linode/sdk/v3/go/linode"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	plan, err := linode.GetInstanceType(ctx, &linode.GetInstanceTypeArgs{Id: "g6-standard-1"}, nil)
	if err != nil {
		return err
	}
	ctx.Export("monthly", pulumi.Float64(plan.Price.Monthly+plan.Addons.Backups.Price.Monthly))

	network, err := linode.GetInstanceNetworking(ctx, &linode.GetInstanceNetworkingArgs{LinodeId: 7})
	if err != nil {
		return err
	}
	ctx.Export("address", pulumi.String(network.Ipv6s[0].Slaacs[0].Address))
	for _, link := range network.Ipv6s[0].LinkLocals {
		ctx.Export("gateway", pulumi.String(link.Gateway))
	}

	later := linode.GetInstanceTypeOutput(ctx, linode.GetInstanceTypeOutputArgs{Id: pulumi.String("g6-nanode-1")})
	ctx.Export("hourly", later.Price().Hourly())
	ctx.Export("backups", later.ApplyT(func(plan linode.GetInstanceTypeResult) float64 {
		return plan.Addons.Backups.Price.Hourly
	}))
	addresses := linode.GetInstanceNetworkingOutput(ctx, linode.GetInstanceNetworkingOutputArgs{LinodeId: pulumi.Int(7)})
	ctx.Export("prefix", addresses.Ipv6s().Index(pulumi.Int(0)).Slaacs().Index(pulumi.Int(0)).Prefix())
	return nil
}
