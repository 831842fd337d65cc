package main

import (
	certs "github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	p "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	p.Run(run)
}

func run(ctx *p.Context) error {
	subjects := []certs.CertRequestSubjectPtrInput{subject("api")}
	args := &certs.CertRequestArgs{PrivateKeyPem: p.String("pem")}
	args.Subject = subjects[0]
	options := []p.ResourceOption{p.Protect(true)}
	options = append(options, p.IgnoreChanges(ignored))
	if _, err := certs.NewCertRequest(ctx, "api", args, options...); err != nil {
		return err
	}
	for _, name := range []string{"mail", "files"} {
		if _, err := certs.NewCertRequest(ctx, name, requestFor(name)); err != nil {
			return err
		}
	}
	_, err := certs.NewCertRequest(ctx, "admin", &certs.CertRequestArgs{
		PrivateKeyPem: p.String("pem"),
		Subject:       adminSubjects()[0],
	})
	return err
}
