package main

import (
	"github.com/pulumi/pulumi-digitalocean/sdk/v4/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func describe(routes *digitalocean.AppSpecServiceRoute) string {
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
					Routes: digitalocean.AppSpecServiceRouteArray{&digitalocean.AppSpecServiceRouteArgs{Path: pulumi.String("/api")}},
				},
			},
		},
	})
	if err != nil {
		return err
	}
	queue := app.Spec.Services().Index(pulumi.Int(0))
	ctx.Export("missing", queue.Routes().ApplyT(func(v []digitalocean.AppSpecServiceRoute) digitalocean.AppSpecServiceRoute {
		return append(v, digitalocean.AppSpecServiceRoute{})[0]
	}).(digitalocean.AppSpecServiceRouteOutput).Path())
	ctx.Export("public", queue.Routes().ApplyT(func(value []digitalocean.AppSpecServiceRoute) bool {
		var routes *digitalocean.AppSpecServiceRoute
		if len(value) > 0 {
			routes = &value[0]
		}
		return routes != nil
	}))
	ctx.Export("all", app.Spec.ApplyT(func(spec *digitalocean.AppSpec) (all []string) {
		for _, service := range spec.Services {
			if len(service.Routes) > 0 {
				all = append(all, "routed")
			}
			all = append(all, describe(func(v []digitalocean.AppSpecServiceRoute) *digitalocean.AppSpecServiceRoute {
				if len(v) == 0 {
					return nil
				}
				return &v[0]
			}(service.Routes)))
		}
		return all
	}))
	return nil
}
