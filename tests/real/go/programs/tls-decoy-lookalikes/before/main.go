package main

import (
	"crypto/tls"

	keys "github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type CertRequestArgs struct {
	Subjects []string
}

func main() {
	pulumi.Run(run)
}

func first(keys CertRequestArgs) string {
	return keys.Subjects[0]
}

func run(ctx *pulumi.Context) error {
	// Subjects: tls.CertRequestSubjectArray{} is how a request would say it.
	mine := CertRequestArgs{Subjects: []string{"subjects[0].commonName"}}
	key, err := keys.NewPrivateKey(ctx, first(mine), &keys.PrivateKeyArgs{Algorithm: pulumi.String("RSA")},
		pulumi.IgnoreChanges([]string{"subjects"}))
	if err != nil {
		return err
	}
	ctx.Export("subjects", key.PublicKeyPem)
	ctx.Export("version", pulumi.Int(tls.VersionTLS13))
	return nil
}
