package main

import (
	"example.com/shop/pki"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	authority, err := pki.NewAuthority(ctx, "internal", pki.AuthorityArgs{Name: "Shop Internal"})
	if err != nil {
		return err
	}
	ctx.Export("issuer", authority.Cert.Subject.Elem().CommonName())
	ctx.Export("label", authority.Label())
	return nil
}
