package main

import (
	"fmt"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type site struct {
	name     string
	subjects tls.CertRequestSubjectArray
}

func (s site) request(ctx *pulumi.Context) (*tls.CertRequest, error) {
	args := tls.CertRequestArgs{PrivateKeyPem: pulumi.String("pem"), Subjects: s.subjects}
	return tls.NewCertRequest(ctx, s.name, &args)
}

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	requests := map[string]*tls.CertRequest{}
	for _, s := range []site{
		{name: "web", subjects: tls.CertRequestSubjectArray{&tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")}}},
		{name: "bare"},
	} {
		request, err := s.request(ctx)
		if err != nil {
			return fmt.Errorf("requesting %s: %w", s.name, err)
		}
		requests[s.name] = request
	}

	subjects := requests["web"].Subjects
	ctx.Export("name", subjects.Index(pulumi.Int(0)).CommonName())
	ctx.Export("count", requests["bare"].Subjects.ApplyT(func(all []tls.CertRequestSubject) int { return len(all) }))
	return nil
}
