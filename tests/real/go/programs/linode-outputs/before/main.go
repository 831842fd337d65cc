package main

import (
	"fmt"

	"github.com/pulumi/pulumi-linode/sdk/v3/go/linode"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func memory(server *linode.Instance) pulumi.IntPtrOutput {
	return server.Specs.Memory()
}

func run(ctx *pulumi.Context) error {
	server, err := linode.NewInstance(ctx, "web", &linode.InstanceArgs{Region: pulumi.String("eu-west")})
	if err != nil {
		return err
	}
	ctx.Export("disk", server.Specs.Disk())
	ctx.Export("memory", memory(server))
	ctx.Export("day", server.Backups.Schedule().Day())
	ctx.Export("size", server.Specs.ApplyT(func(specs linode.InstanceSpecs) string {
		return fmt.Sprintf("%d cores, %d MB", *specs.Vcpus, *specs.Memory)
	}).(pulumi.StringOutput))
	ctx.Export("window", server.Backups.ApplyT(func(backups linode.InstanceBackups) (string, error) {
		if backups.Schedule == nil {
			return "none", nil
		}
		return *backups.Schedule.Window, nil
	}))
	ctx.Export("specs", server.Specs)
	return nil
}
