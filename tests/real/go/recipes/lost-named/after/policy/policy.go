package policy

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Scale leaves the number of replicas to the autoscaler.
func Scale(state map[string]interface{}, opts ...pulumi.ResourceOption) {
	switch state["kind"] {
	case "Service":
		state["spec"].(map[string]interface{})["sessionAffinity"] = "ClientIP"
	}
}

func ScaleOptions(state map[string]interface{}) (opts []pulumi.ResourceOption) {
	version, _ := state["apiVersion"].(string)
	switch state["kind"] {
	case "Deployment":
		if strings.HasPrefix(version, "apps/") {
			opts = append(opts, pulumi.IgnoreChanges([]string{"spec.replicas"}))
		}
	}
	return opts
}
