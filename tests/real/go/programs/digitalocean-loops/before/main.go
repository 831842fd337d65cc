package main

import (
	do "github.com/pulumi/pulumi-digitalocean/sdk/v2/go/digitalocean"
	"github.com/pulumi/pulumi/sdk/v2/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func route(name string) *do.AppSpecServiceRoutesArgs {
	return &do.AppSpecServiceRoutesArgs{Path: pulumi.String("/" + name)}
}

func run(ctx *pulumi.Context) error {
	var services do.AppSpecServiceArray
	for _, name := range []string{"cart", "search"} {
		services = append(services, do.AppSpecServiceArgs{Name: pulumi.String(name), Routes: route(name)})
	}
	for _, name := range []string{"admin", "queue"} {
		service := &do.AppSpecServiceArgs{Name: pulumi.String(name)}
		if name == "admin" {
			service.Routes = route(name)
		}
		services = append(services, service)
	}
	for _, name := range []string{"public", "private"} {
		var routes do.AppSpecServiceRoutesPtrInput
		if name == "public" {
			routes = route(name)
		}
		services = append(services, do.AppSpecServiceArgs{Name: pulumi.String(name), Routes: routes})
	}
	spec := do.AppSpecArgs{Name: pulumi.String("shop"), Services: services}
	app, err := do.NewApp(ctx, "shop", &do.AppArgs{Spec: spec})
	if err != nil {
		return err
	}
	ctx.Export("path", app.Spec.Services().Index(pulumi.Int(0)).Routes().Path())
	return nil
}
