package main

import (
	"fmt"

	"github.com/pulumi/pulumi-linode/sdk/v5/go/linode"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func memory(server *linode.Instance) pulumi.IntPtrOutput {
	return server.Specs.Index(pulumi.Int(0)).Memory()
}

func run(ctx *pulumi.Context) error {
	server, err := linode.NewInstance(ctx, "web", &linode.InstanceArgs{Region: pulumi.String("eu-west")})
	if err != nil {
		return err
	}
	ctx.Export("disk", server.Specs.Index(pulumi.Int(0)).Disk())
	ctx.Export("memory", memory(server))
	ctx.Export("day", server.Backups.Index(pulumi.Int(0)).Schedules().ApplyT(func(v []linode.InstanceBackupSchedule) linode.InstanceBackupSchedule {
		return append(v, linode.InstanceBackupSchedule{})[0]
	}).(linode.InstanceBackupScheduleOutput).Day())
	ctx.Export("size", server.Specs.Index(pulumi.Int(0)).ApplyT(func(specs linode.InstanceSpec) string {
		return fmt.Sprintf("%d cores, %d MB", *specs.Vcpus, *specs.Memory)
	}).(pulumi.StringOutput))
	ctx.Export("window", server.Backups.Index(pulumi.Int(0)).ApplyT(func(backups linode.InstanceBackup) (string, error) {
		if len(backups.Schedules) == 0 {
			return "none", nil
		}
		return *backups.Schedules[0].Window, nil
	}))
	ctx.Export("specs", server.Specs.Index(pulumi.Int(0)))
	return nil
}
