package main

import (
	"fmt"
	"strconv"

	"github.com/pulumi/pulumi-digitalocean/sdk/v4/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func describe(check digitalocean.GetLoadBalancerHealthcheck) string {
	return fmt.Sprintf("%s:%d", check.Protocol, check.Port)
}

func run(ctx *pulumi.Context) error {
	app, err := digitalocean.LookupApp(ctx, &digitalocean.LookupAppArgs{AppId: "shop"})
	if err != nil {
		return err
	}
	spec := app.Specs[0]
	for _, service := range spec.Services {
		ctx.Export(service.Name, pulumi.String(*service.Routes[0].Path))
	}
	balancer, err := digitalocean.LookupLoadBalancer(ctx, &digitalocean.LookupLoadBalancerArgs{Name: "edge"})
	if err != nil {
		return err
	}
	ctx.Export("check", pulumi.String(describe(balancer.Healthchecks[0])))
	ctx.Export("cookie", pulumi.String(balancer.StickySessions[0].CookieName))
	key, err := digitalocean.LookupSshKey(ctx, &digitalocean.LookupSshKeyArgs{Name: "deploy"})
	if err != nil {
		return err
	}
	_, err = digitalocean.NewDroplet(ctx, "web", &digitalocean.DropletArgs{
		Image:   pulumi.String("debian-12-x64"),
		Region:  pulumi.String("ams3"),
		Size:    pulumi.String("s-1vcpu-1gb"),
		SshKeys: pulumi.StringArray{pulumi.String(strconv.Itoa(key.Id))},
	})
	return err
}
