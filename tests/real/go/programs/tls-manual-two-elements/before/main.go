package main

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	_, err := tls.NewCertRequest(ctx, "web", &tls.CertRequestArgs{
		PrivateKeyPem: pulumi.String("pem"),
		Subjects: tls.CertRequestSubjectArray{
			&tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")},
			&tls.CertRequestSubjectArgs{CommonName: pulumi.String("www")},
		},
	})
	return err
}
