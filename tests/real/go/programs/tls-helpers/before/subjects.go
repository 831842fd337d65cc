package main

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var ignored = []string{"subjects"}

func subject(name string) *tls.CertRequestSubjectArgs {
	return &tls.CertRequestSubjectArgs{CommonName: pulumi.String(name + ".shop.test")}
}

func adminSubjects() tls.CertRequestSubjectArrayInput {
	return tls.CertRequestSubjectArray{subject("admin")}
}

func requestFor(name string) *tls.CertRequestArgs {
	return &tls.CertRequestArgs{
		PrivateKeyPem: pulumi.String("pem"),
		Subjects:      tls.CertRequestSubjectArray{subject(name)},
	}
}
