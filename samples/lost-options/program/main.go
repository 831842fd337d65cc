package main

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := yaml.NewConfigFile(ctx, "shop", &yaml.ConfigFileArgs{
			File: "shop.yaml",
			Transformations: []yaml.Transformation{
				func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
					metadata := state["metadata"].(map[string]interface{})
					metadata["namespace"] = "shop"

					// The autoscaler owns the number of replicas.
					if state["kind"] == "Deployment" {
						opts = append(opts, pulumi.IgnoreChanges([]string{"spec.replicas"}))
					}
				},
			},
		})
		return err
	})
}
