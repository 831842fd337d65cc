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
	converted := balancer.ID().ToStringOutput().ApplyT(strconv.Atoi).(pulumi.IntOutput)
	_, err = linode.NewNodeBalancerConfig(ctx, "https", &linode.NodeBalancerConfigArgs{NodebalancerId: converted})
	if err != nil {
		return err
	}
	script, err := linode.LookupStackScript(ctx, &linode.LookupStackScriptArgs{Id: "4021"})
	if err != nil {
		return err
	}
	zone := "77"
	domain, err := linode.LookupDomain(ctx, &linode.LookupDomainArgs{Id: pulumi.IntRef(31), Domain: &zone})
	if err != nil {
		return err
	}
	ctx.Export("domain", pulumi.String(strconv.Itoa(*domain.Id)))
	_, err = linode.NewInstance(ctx, "web", &linode.InstanceArgs{
		Region: pulumi.String("eu-west"),
		StackscriptId: pulumi.Int(func(v string) int {
			converted, err := strconv.Atoi(v)
			if err != nil {
				panic(err)
			}
			return converted
		}(script.Id)),
	})
	return err
}
