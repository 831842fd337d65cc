package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const settings = `
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
`

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := yamlv2.NewConfigFile(ctx, "app", &yamlv2.ConfigFileArgs{
			File:           pulumi.String("manifests/app.yaml"),
			ResourcePrefix: pulumi.String(""),
		}, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String("kubernetes:yaml:ConfigFile")}}), pulumi.Transforms([]pulumi.ResourceTransform{
			// Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
			func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
				oldNames := map[string]string{
					"kubernetes:apps/v1:Deployment::jobs/worker": "jobs/worker",
					"kubernetes:apps/v1:Deployment::web":         "web",
					"kubernetes:apps/v1:StatefulSet::cache":      "cache",
					"kubernetes:core/v1:Service::web":            "web",
				}
				metadata, _ := args.Props["metadata"].(pulumi.Map)
				oldName, found := oldNames[fmt.Sprintf("%s::%v/%v", args.Type, metadata["namespace"], metadata["name"])]
				if !found {
					oldName, found = oldNames[fmt.Sprintf("%s::%v", args.Type, metadata["name"])]
				}
				if !found {
					return nil
				}
				parent := args.Opts.Parent.URN().ApplyT(func(urn pulumi.URN) pulumi.URN {
					return pulumi.URN(strings.Replace(string(urn), "yaml/v2:ConfigFile", "yaml:ConfigFile", 1))
				}).(pulumi.URNOutput)
				args.Opts.Aliases = append(args.Opts.Aliases, pulumi.Alias{Name: pulumi.String(oldName), ParentURN: parent})
				return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
			},
			func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
				if !args.Custom {
					return nil
				}
				var plain func(pulumi.Input) interface{}
				plain = func(input pulumi.Input) interface{} {
					switch value := input.(type) {
					case pulumi.Map:
						entries := map[string]interface{}{}
						for key, entry := range value {
							entries[key] = plain(entry)
						}
						return entries
					case pulumi.Array:
						items := []interface{}{}
						for _, item := range value {
							items = append(items, plain(item))
						}
						return items
					case pulumi.String:
						return string(value)
					case pulumi.Float64:
						return float64(value)
					case pulumi.Bool:
						return bool(value)
					}
					return input
				}
				object := plain(args.Props).(map[string]interface{})
				for _, change := range []yaml.Transformation{
					func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
						if state["kind"] == "Deployment" {
							spec := state["spec"].(map[string]interface{})
							spec["replicas"] = spec["replicas"].(float64) * 2
						}
					},
				} {
					change(object)
				}
				return &pulumi.ResourceTransformResult{Props: pulumi.ToMap(object), Opts: args.Opts}
			},
		}))
		if err != nil {
			return err
		}
		return everything(ctx, pulumi.DeleteBeforeReplace(false))
	})
}

func everything(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
	_, err := yamlv2.NewConfigGroup(ctx, "all", &yamlv2.ConfigGroupArgs{
		Files:          pulumi.ToStringArray([]string{"manifests/*.yaml"}),
		Yaml:           pulumi.String(strings.Join([]string{settings, "{apiVersion: v1, kind: Namespace, metadata: {name: jobs}}"}, "\n---\n")),
		ResourcePrefix: pulumi.String("blue"),
	}, append(opts, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String("kubernetes:yaml:ConfigGroup")}}), pulumi.Transforms([]pulumi.ResourceTransform{
		// Ties each child to the URN it had before yaml.v2. Remove it once every stack is updated.
		func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
			oldNames := map[string]string{
				"kubernetes:apps/v1:Deployment::jobs/worker":                       "blue-jobs/worker",
				"kubernetes:apps/v1:Deployment::web":                               "blue-web",
				"kubernetes:apps/v1:StatefulSet::cache":                            "blue-cache",
				"kubernetes:core/v1:ConfigMap::settings":                           "blue-settings",
				"kubernetes:core/v1:Namespace::jobs":                               "blue-jobs",
				"kubernetes:core/v1:Service::web":                                  "blue-web",
				"kubernetes:rbac.authorization.k8s.io/v1:ClusterRole::shop:reader": "blue-shop:reader",
			}
			metadata, _ := args.Props["metadata"].(pulumi.Map)
			oldName, found := oldNames[fmt.Sprintf("%s::%v/%v", args.Type, metadata["namespace"], metadata["name"])]
			if !found {
				oldName, found = oldNames[fmt.Sprintf("%s::%v", args.Type, metadata["name"])]
			}
			if !found {
				return nil
			}
			parent := args.Opts.Parent.URN().ApplyT(func(urn pulumi.URN) pulumi.URN {
				return pulumi.URN(strings.Replace(string(urn), "yaml/v2:ConfigGroup", "yaml:ConfigGroup", 1))
			}).(pulumi.URNOutput)
			args.Opts.Aliases = append(args.Opts.Aliases, pulumi.Alias{Name: pulumi.String(oldName), ParentURN: parent})
			return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
		},
	}))...)
	return err
}
