package main

import (
	"strings"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	request, err := tls.NewCertRequest(ctx, "web", &tls.CertRequestArgs{
		PrivateKeyPem: pulumi.String("pem"),
		Subject:       &tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")},
	})
	if err != nil {
		return err
	}
	ctx.Export("name", request.Subject.Elem().CommonName())
	ctx.Export("shouted", request.Subject.ApplyT(func(value *tls.CertRequestSubject) string {
		var subjects []tls.CertRequestSubject
		if value != nil {
			subjects = append(subjects, *value)
		}
		if len(subjects) == 0 {
			return ""
		}
		return strings.ToUpper(*subjects[0].CommonName)
	}).(pulumi.StringOutput))
	ctx.Export("names", request.Subject.ApplyT(func(value *tls.CertRequestSubject) (names []string) {
		var subjects []tls.CertRequestSubject
		if value != nil {
			subjects = append(subjects, *value)
		}
		for _, subject := range subjects {
			names = append(names, *subject.CommonName)
		}
		return names
	}))
	ctx.Export("both", pulumi.All(request.CertRequestPem, request.Subject.ApplyT(func(v *tls.CertRequestSubject) []tls.CertRequestSubject {
		if v == nil {
			return nil
		}
		return []tls.CertRequestSubject{*v}
	})).ApplyT(func(all []interface{}) string {
		return all[0].(string) + *all[1].([]tls.CertRequestSubject)[0].CommonName
	}))
	ctx.Export("subjects", request.Subject.ApplyT(func(v *tls.CertRequestSubject) []tls.CertRequestSubject {
		if v == nil {
			return nil
		}
		return []tls.CertRequestSubject{*v}
	}))
	return nil
}
