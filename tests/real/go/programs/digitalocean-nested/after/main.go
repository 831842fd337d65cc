package main

import (
	"github.com/pulumi/pulumi-digitalocean/sdk/v4/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	_, err := digitalocean.NewApp(ctx, "shop", &digitalocean.AppArgs{
		Spec: &digitalocean.AppSpecArgs{
			Name: pulumi.String("shop"),
			Services: digitalocean.AppSpecServiceArray{
				&digitalocean.AppSpecServiceArgs{
					Name:     pulumi.String("api"),
					HttpPort: pulumi.Int(8080),
					Routes: digitalocean.AppSpecServiceRouteArray{&digitalocean.AppSpecServiceRouteArgs{
						Path: pulumi.String("/api"), // no trailing slash
					}},
				},
			},
			StaticSites: digitalocean.AppSpecStaticSiteArray{
				digitalocean.AppSpecStaticSiteArgs{
					Name:   pulumi.String("site"),
					Routes: digitalocean.AppSpecStaticSiteRouteArray{digitalocean.AppSpecStaticSiteRouteArgs{Path: pulumi.String("/")}},
				},
			},
		},
	}, pulumi.IgnoreChanges([]string{"spec.services[0].routes[0].path"}))
	return err
}
