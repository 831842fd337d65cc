package main

import (
	"example.com/shop/policy"
	k8syaml "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	p "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	p.Run(func(ctx *p.Context) error {
		return deploy(ctx, p.DeleteBeforeReplace(true))
	})
}

// keepState protects what holds data.
func keepState(obj map[string]any, options ...p.ResourceOption) {
	if obj["kind"] != "StatefulSet" {
		return
	}
	options = append(options, p.Protect(true))
}

func retain(kind string) k8syaml.Transformation {
	return func(state map[string]interface{}, opts ...p.ResourceOption) {
		if state["kind"] == kind {
			state["spec"].(map[string]interface{})["type"] = "ClusterIP"
			opts = append(opts, p.RetainOnDelete(true))
		}
	}
}

func deploy(ctx *p.Context, opts ...p.ResourceOption) error {
	renamed := func(state map[string]interface{}, opts ...p.ResourceOption) {
		if metadata, ok := state["metadata"].(map[string]interface{}); ok && state["kind"] == "Deployment" {
			if metadata["name"] == "web" {
				opts = append(opts, p.Aliases([]p.Alias{{Name: p.String("frontend")}}))
				return
			}
			state["spec"].(map[string]interface{})["paused"] = true
		}
	}
	changes := []k8syaml.Transformation{policy.Scale, keepState, retain("Service"), renamed}
	args := &k8syaml.ConfigGroupArgs{Files: []string{"manifests/app.yaml"}, Transformations: changes}
	_, err := k8syaml.NewConfigGroup(ctx, "app", args, opts...)
	return err
}
