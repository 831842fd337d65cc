package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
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
		_, err := yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{
			File: "manifests/app.yaml",
			Transformations: []yaml.Transformation{
				func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
					if state["kind"] == "Deployment" {
						spec := state["spec"].(map[string]interface{})
						spec["replicas"] = spec["replicas"].(float64) * 2
					}
				},
			},
		})
		if err != nil {
			return err
		}
		return everything(ctx, pulumi.DeleteBeforeReplace(false))
	})
}

func everything(ctx *pulumi.Context, opts ...pulumi.ResourceOption) error {
	_, err := yaml.NewConfigGroup(ctx, "all", &yaml.ConfigGroupArgs{
		Files:          []string{"manifests/*.yaml"},
		YAML:           []string{settings, "{apiVersion: v1, kind: Namespace, metadata: {name: jobs}}"},
		ResourcePrefix: "blue",
	}, opts...)
	return err
}
