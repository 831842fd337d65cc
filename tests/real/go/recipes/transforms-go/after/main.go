package main

import (
	"context"
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func protect(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
	if !strings.HasPrefix(args.Name, "prod") {
		return nil
	}
	opts := args.Opts
	opts.Protect = true
	if args.Type == "kubernetes:core/v1:ConfigMap" {
		opts.RetainOnDelete = true
	}
	return &pulumi.ResourceTransformResult{Props: args.Props, Opts: opts}
}

func ignoring(paths ...string) pulumi.ResourceTransform {
	return func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		args.Opts.IgnoreChanges = append(args.Opts.IgnoreChanges, paths...)
		args.Opts.IgnoreChanges = append(args.Opts.IgnoreChanges, "immutable")
		return &pulumi.ResourceTransformResult{
			Props: args.Props,
			Opts:  args.Opts,
		}
	}
}

func run(ctx *pulumi.Context) error {
	if err := ctx.RegisterResourceTransform(protect); err != nil {
		return err
	}
	data := &corev1.ConfigMapArgs{Data: pulumi.StringMap{"mode": pulumi.String("fast")}}
	if _, err := corev1.NewConfigMap(ctx, "prod-settings", data); err != nil {
		return err
	}
	_, err := corev1.NewConfigMap(ctx, "flags", data, pulumi.Transforms([]pulumi.ResourceTransform{ignoring("data")}))
	return err
}
