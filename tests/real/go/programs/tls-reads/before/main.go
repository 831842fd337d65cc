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
		Subjects:      tls.CertRequestSubjectArray{&tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")}},
	})
	if err != nil {
		return err
	}
	ctx.Export("name", request.Subjects.Index(pulumi.Int(0)).CommonName())
	ctx.Export("shouted", request.Subjects.ApplyT(func(subjects []tls.CertRequestSubject) string {
		if len(subjects) == 0 {
			return ""
		}
		return strings.ToUpper(*subjects[0].CommonName)
	}).(pulumi.StringOutput))
	ctx.Export("names", request.Subjects.ApplyT(func(subjects []tls.CertRequestSubject) (names []string) {
		for _, subject := range subjects {
			names = append(names, *subject.CommonName)
		}
		return names
	}))
	ctx.Export("both", pulumi.All(request.CertRequestPem, request.Subjects).ApplyT(func(all []interface{}) string {
		return all[0].(string) + *all[1].([]tls.CertRequestSubject)[0].CommonName
	}))
	ctx.Export("subjects", request.Subjects)
	return nil
}
