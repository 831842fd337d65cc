// Command sdkgen writes the Java or C# SDK of a Pulumi schema with Pulumi's own generators.
//
//	sdkgen java|csharp SCHEMA.json OUT_DIR
package main

import (
	"embed"
	"encoding/json"
	"log"
	"net/http"
	"os"
	"path/filepath"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: sdkgen java|csharp SCHEMA.json OUT_DIR")
	}
	files, err := generate(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		path := filepath.Join(os.Args[3], name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func generate(language, schemaFile string) (map[string][]byte, error) {
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	pkg, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return nil, err
	}
	if language == "java" {
		return java.GeneratePackage("sdkgen", pkg, nil, nil, false, true)
	}
	// The generator downloads a logo for the NuGet package. This answers it without the network.
	http.DefaultClient.Transport = http.NewFileTransportFS(embed.FS{})
	return dotnet.GeneratePackage("sdkgen", pkg, nil, nil)
}
