package main

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	label := func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
		state["metadata"].(map[string]interface{})["annotations"] = map[string]interface{}{"options": len(opts)}
	}
	companion := func(state map[string]interface{}, opts ...pulumi.ResourceOption) {
		if state["kind"] == "StatefulSet" {
			opts = append(opts, pulumi.Protect(true))
			_, _ = corev1.NewConfigMap(ctx, "companion", &corev1.ConfigMapArgs{}, opts...)
		}
	}
	_, err := yaml.NewConfigFile(ctx, "app", &yaml.ConfigFileArgs{
		File:            "manifests/app.yaml",
		Transformations: []yaml.Transformation{label, companion},
	})
	return err
}
