package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		ignored := []string{"spec.replicas"}
		_, err := yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{
			File: "manifests/app.yaml",
			Transformations: []yaml.Transformation{
				func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
					metadata := state["metadata"].(map[string]interface{})
					metadata["annotations"] = map[string]interface{}{"owner": "shop"}

					// The autoscaler owns the number of replicas.
					kind, ok := state["kind"].(string)
					if ok && kind == "Deployment" {
						opts = append(opts, pulumi.IgnoreChanges(ignored))
					}
				},
			},
		})
		return err
	})
}
