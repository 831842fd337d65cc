package main

import (
	do "github.com/pulumi/pulumi-digitalocean/sdk/v4/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func route(name string) *do.AppSpecServiceRouteArgs {
	return &do.AppSpecServiceRouteArgs{Path: pulumi.String("/" + name)}
}

func run(ctx *pulumi.Context) error {
	var services do.AppSpecServiceArray
	for _, name := range []string{"cart", "search"} {
		services = append(services, do.AppSpecServiceArgs{Name: pulumi.String(name), Routes: do.AppSpecServiceRouteArray{route(name)}})
	}
	for _, name := range []string{"admin", "queue"} {
		service := &do.AppSpecServiceArgs{Name: pulumi.String(name)}
		if name == "admin" {
			service.Routes = do.AppSpecServiceRouteArray{route(name)}
		}
		services = append(services, service)
	}
	for _, name := range []string{"public", "private"} {
		var routes do.AppSpecServiceRouteInput
		if name == "public" {
			routes = route(name)
		}
		services = append(services, do.AppSpecServiceArgs{Name: pulumi.String(name), Routes: func() do.AppSpecServiceRouteArrayInput {
			if routes == nil {
				return nil
			}
			return do.AppSpecServiceRouteArray{routes}
		}()})
	}
	spec := do.AppSpecArgs{Name: pulumi.String("shop"), Services: services}
	app, err := do.NewApp(ctx, "shop", &do.AppArgs{Spec: spec})
	if err != nil {
		return err
	}
	ctx.Export("path", app.Spec.Services().Index(pulumi.Int(0)).Routes().ApplyT(func(v []do.AppSpecServiceRoute) do.AppSpecServiceRoute {
		return append(v, do.AppSpecServiceRoute{})[0]
	}).(do.AppSpecServiceRouteOutput).Path())
	return nil
}
