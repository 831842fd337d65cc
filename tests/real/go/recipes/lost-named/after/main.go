package main

import (
	"example.com/shop/policy"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	k8syaml "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml"
	p "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	p.Run(func(ctx *p.Context) error {
		return deploy(ctx, p.DeleteBeforeReplace(true))
	})
}

// keepStateOptions protects what holds data.
func keepStateOptions(obj map[string]interface{}) (options []p.ResourceOption) {
	if obj["kind"] != "StatefulSet" {
		return
	}
	options = append(options, p.Protect(true))
	return options
}

func retain(kind string) k8syaml.Transformation {
	return func(state map[string]interface{}, opts ...p.ResourceOption) {
		if state["kind"] == kind {
			state["spec"].(map[string]interface{})["type"] = "ClusterIP"
		}
	}
}

func retainOptions(kind string) func(map[string]interface{}) []p.ResourceOption {
	return func(state map[string]interface{}) (opts []p.ResourceOption) {
		if state["kind"] == kind {
			opts = append(opts, p.RetainOnDelete(true))
		}
		return opts
	}
}

func deploy(ctx *p.Context, opts ...p.ResourceOption) error {
	renamed := func(state map[string]interface{}, opts ...p.ResourceOption) {
		if metadata, ok := state["metadata"].(map[string]interface{}); ok && state["kind"] == "Deployment" {
			if metadata["name"] == "web" {
				return
			}
			state["spec"].(map[string]interface{})["paused"] = true
		}
	}

	renamedOptions := func(state map[string]interface{}) (opts []p.ResourceOption) {
		if metadata, ok := state["metadata"].(map[string]interface{}); ok && state["kind"] == "Deployment" {
			if metadata["name"] == "web" {
				opts = append(opts, p.Aliases([]p.Alias{{Name: p.String("frontend")}}))
			}
		}
		return opts
	}
	changes := []k8syaml.Transformation{policy.Scale, retain("Service"), renamed}
	args := &k8syaml.ConfigGroupArgs{Files: []string{"manifests/app.yaml"}, Transformations: changes}
	_, err := k8syaml.NewConfigGroup(ctx, "app", args, append(opts, p.Transformations([]p.ResourceTransformation{
		func(args *p.ResourceTransformationArgs) *p.ResourceTransformationResult {
			state, isChild := args.Props.(kubernetes.UntypedArgs)
			if !isChild {
				return nil
			}
			var opts []p.ResourceOption
			opts = append(opts, policy.ScaleOptions(state)...)
			opts = append(opts, keepStateOptions(state)...)
			opts = append(opts, retainOptions("Service")(state)...)
			opts = append(opts, renamedOptions(state)...)
			if len(opts) == 0 {
				return nil
			}
			return &p.ResourceTransformationResult{Props: args.Props, Opts: append(args.Opts, opts...)}
		},
	}))...)
	return err
}
