package main

import (
	"strings"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func protect(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
	if !strings.HasPrefix(args.Name, "prod") {
		return nil
	}
	opts := append(args.Opts, pulumi.Protect(true))
	if args.Type == "kubernetes:core/v1:ConfigMap" {
		opts = append(opts, pulumi.RetainOnDelete(true))
	}
	return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: opts}
}

func ignoring(paths ...string) pulumi.ResourceTransformation {
	return func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
		return &pulumi.ResourceTransformationResult{
			Props: args.Props,
			Opts:  append(args.Opts, pulumi.IgnoreChanges(paths), pulumi.IgnoreChanges([]string{"immutable"})),
		}
	}
}

func run(ctx *pulumi.Context) error {
	if err := ctx.RegisterStackTransformation(protect); err != nil {
		return err
	}
	data := &corev1.ConfigMapArgs{Data: pulumi.StringMap{"mode": pulumi.String("fast")}}
	if _, err := corev1.NewConfigMap(ctx, "prod-settings", data); err != nil {
		return err
	}
	_, err := corev1.NewConfigMap(ctx, "flags", data, pulumi.Transformations([]pulumi.ResourceTransformation{ignoring("data")}))
	return err
}
