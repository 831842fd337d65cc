package main

import (
	"github.com/pulumi/pulumi-digitalocean/sdk/v2/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v2/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func describe(routes *digitalocean.AppSpecServiceRoutes) string {
	if routes == nil {
		return "internal"
	}
	return *routes.Path
}

func run(ctx *pulumi.Context) error {
	app, err := digitalocean.NewApp(ctx, "shop", &digitalocean.AppArgs{
		Spec: digitalocean.AppSpecArgs{
			Name: pulumi.String("shop"),
			Services: digitalocean.AppSpecServiceArray{
				digitalocean.AppSpecServiceArgs{Name: pulumi.String("queue")},
				digitalocean.AppSpecServiceArgs{
					Name:   pulumi.String("api"),
					Routes: digitalocean.AppSpecServiceRoutesPtr(&digitalocean.AppSpecServiceRoutesArgs{Path: pulumi.String("/api")}),
				},
			},
		},
	})
	if err != nil {
		return err
	}
	queue := app.Spec.Services().Index(pulumi.Int(0))
	ctx.Export("missing", queue.Routes().Path())
	ctx.Export("public", queue.Routes().ApplyT(func(routes *digitalocean.AppSpecServiceRoutes) bool {
		return routes != nil
	}))
	ctx.Export("all", app.Spec.ApplyT(func(spec *digitalocean.AppSpec) (all []string) {
		for _, service := range spec.Services {
			if service.Routes != nil {
				all = append(all, "routed")
			}
			all = append(all, describe(service.Routes))
		}
		return all
	}))
	return nil
}
