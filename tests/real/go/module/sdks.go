// Package judged names the SDKs that the programs are compiled against.
package judged

import (
	_ "github.com/pulumi/pulumi-digitalocean/sdk/v4/go/digitalocean"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v3"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/kustomize"
	_ "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	_ "github.com/pulumi/pulumi-linode/sdk/v5/go/linode"
	_ "github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
)
