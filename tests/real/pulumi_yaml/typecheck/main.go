// Command typecheck runs Pulumi YAML's own analyser on a program, against one package schema.
//
// Usage: typecheck SCHEMA PROGRAM. It prints the diagnostics, and exits with 1 if there are any.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/pulumi/pulumi-yaml/pkg/pulumiyaml"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

type onePackage struct{ pkg *schema.Package }

func (one onePackage) LoadPackage(context.Context, *schema.PackageDescriptor) (pulumiyaml.Package, error) {
	return pulumiyaml.NewResourcePackage(one.pkg.Reference()), nil
}

func (onePackage) Close() {}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func read(path string) []byte {
	content, err := os.ReadFile(path)
	must(err)
	return content
}

func main() {
	var spec schema.PackageSpec
	must(json.Unmarshal(read(os.Args[1]), &spec))
	pkg, err := schema.ImportSpec(spec, nil, schema.NewNullLoader(), schema.ValidationOptions{AllowDanglingReferences: true})
	must(err)
	template, diagnostics, err := pulumiyaml.LoadYAMLBytes(os.Args[2], read(os.Args[2]))
	must(err)
	if len(diagnostics) == 0 {
		_, diagnostics, err = pulumiyaml.PrepareTemplate(template, nil, onePackage{pkg})
		must(err)
	}
	for _, diagnostic := range diagnostics {
		fmt.Println(diagnostic)
	}
	os.Exit(min(len(diagnostics), 1))
}
