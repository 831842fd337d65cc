package main

import (
	"fmt"

	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type site struct {
	name     string
	subjects []tls.CertRequestSubjectPtrInput
}

func (s site) request(ctx *pulumi.Context) (*tls.CertRequest, error) {
	args := tls.CertRequestArgs{PrivateKeyPem: pulumi.String("pem"), Subject: func() tls.CertRequestSubjectPtrInput {
		if len(s.subjects) == 0 {
			return nil
		}
		return s.subjects[0]
	}()}
	return tls.NewCertRequest(ctx, s.name, &args)
}

func main() {
	pulumi.Run(run)
}

func run(ctx *pulumi.Context) error {
	requests := map[string]*tls.CertRequest{}
	for _, s := range []site{
		{name: "web", subjects: []tls.CertRequestSubjectPtrInput{&tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")}}},
		{name: "bare"},
	} {
		request, err := s.request(ctx)
		if err != nil {
			return fmt.Errorf("requesting %s: %w", s.name, err)
		}
		requests[s.name] = request
	}

	subjects := requests["web"].Subject
	ctx.Export("name", subjects.Elem().CommonName())
	ctx.Export("count", requests["bare"].Subject.ApplyT(func(value *tls.CertRequestSubject) int {
		var all []tls.CertRequestSubject
		if value != nil {
			all = append(all, *value)
		}
		return len(all)
	}))
	return nil
}
