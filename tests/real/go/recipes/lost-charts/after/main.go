package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	chart, err := helm.NewChart(ctx, "chart", helm.ChartArgs{
		Path:           pulumi.String("chart"),
		ResourcePrefix: "chart",
	}, pulumi.Transformations([]pulumi.ResourceTransformation{
		func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
			state, isChild := args.Props.(kubernetes.UntypedArgs)
			if !isChild {
				return nil
			}
			var opts []pulumi.ResourceOption
			opts = append(opts, func(state map[string]interface{}) (opts []pulumi.ResourceOption) {
				if state["kind"] == "StatefulSet" {
					opts = append(opts, pulumi.Protect(true))
					return
				} else if state["kind"] == "Service" {
					opts = append(opts, pulumi.RetainOnDelete(true))
				}
				return opts
			}(state)...)
			if len(opts) == 0 {
				return nil
			}
			return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(args.Opts, opts...)}
		},
	}))
	if err != nil {
		return err
	}
	args := struct{ tier string }{tier: "back"}
	overlay, err := kustomize.NewDirectory(ctx, "overlay",
		kustomize.DirectoryArgs{
			Directory:      pulumi.String("overlay"),
			ResourcePrefix: "overlay",
			Transformations: []yaml.Transformation{
				func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
					labels, ok := state["metadata"].(map[string]interface{})["labels"].(map[string]interface{})
					if !ok {
						return
					}
					labels["seen"] = "yes"
				},
			},
		},
		pulumi.DependsOn([]pulumi.Resource{chart}),
		pulumi.Transformations([]pulumi.ResourceTransformation{
			func(args2 *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
				state, isChild := args2.Props.(kubernetes.UntypedArgs)
				if !isChild {
					return nil
				}
				var opts []pulumi.ResourceOption
				opts = append(opts, func(state map[string]interface{}) (opts []pulumi.ResourceOption) {
					labels, ok := state["metadata"].(map[string]interface{})["labels"].(map[string]interface{})
					if !ok {
						return
					}
					for name, value := range labels {
						if name == "tier" && value == args.tier {
							opts = append(opts,
								pulumi.IgnoreChanges([]string{"spec.template"}),
							)
						}
					}
					return opts
				}(state)...)
				if len(opts) == 0 {
					return nil
				}
				return &pulumi.ResourceTransformationResult{Props: args2.Props, Opts: append(args2.Opts, opts...)}
			},
		}),
	)
	if err != nil {
		return err
	}
	ctx.Export("count", pulumi.All(chart.Resources, overlay.Resources).ApplyT(func(all []interface{}) int { return len(all) }))
	return nil
}
