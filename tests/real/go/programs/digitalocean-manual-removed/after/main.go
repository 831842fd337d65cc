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
			Workers: digitalocean.AppSpecWorkerArray{
				&digitalocean.AppSpecWorkerArgs{
					Name:   pulumi.String("mailer"),
					Routes: &digitalocean.AppSpecWorkerRoutesArgs{Path: pulumi.String("/mail")},
				},
			},
		},
	})
	return err
}
