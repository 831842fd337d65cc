package main

import (
	"strconv"

	"github.com/pulumi/pulumi-linode/sdk/v5/go/linode"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	balancer, err := linode.NewNodeBalancer(ctx, "edge", &linode.NodeBalancerArgs{Region: pulumi.String("eu-west")})
	if err != nil {
		return err
	}
	_, err = linode.NewNodeBalancerConfig(ctx, "https", &linode.NodeBalancerConfigArgs{
		NodebalancerId: balancer.ID().ToStringOutput().ApplyT(strconv.Atoi).(pulumi.IntOutput),
		Port:           pulumi.Int(443),
	})
	if err != nil {
		return err
	}
	_, err = linode.NewFirewall(ctx, "edge", &linode.FirewallArgs{
		Label:          pulumi.String("edge"),
		InboundPolicy:  pulumi.String("DROP"),
		OutboundPolicy: pulumi.String("ACCEPT"),
		Linodes:        pulumi.IntArray{pulumi.Int(7), balancer.ID().ToStringOutput().ApplyT(strconv.Atoi).(pulumi.IntOutput)},
	})
	return err
}
