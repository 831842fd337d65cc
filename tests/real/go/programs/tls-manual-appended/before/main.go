package main

import (
	"os"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	subjects := tls.CertRequestSubjectArray{&tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")}}
	if extra := os.Getenv("EXTRA_SUBJECT"); extra != "" {
		subjects = append(subjects, &tls.CertRequestSubjectArgs{CommonName: pulumi.String(extra)})
	}
	_, err := tls.NewCertRequest(ctx, "web", &tls.CertRequestArgs{
		PrivateKeyPem: pulumi.String("pem"),
		Subjects:      subjects,
	})
	return err
}
