package pki

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

type Authority struct {
	pulumi.ResourceState

	Cert *tls.SelfSignedCert
}

type AuthorityArgs struct {
	Name string
}

func NewAuthority(ctx *pulumi.Context, name string, args AuthorityArgs, opts ...pulumi.ResourceOption) (*Authority, error) {
	authority := &Authority{}
	err := ctx.RegisterComponentResource("shop:pki:Authority", name, authority, opts...)
	if err != nil {
		return nil, err
	}
	authority.Cert, err = tls.NewSelfSignedCert(ctx, name, &tls.SelfSignedCertArgs{
		PrivateKeyPem:       pulumi.String("pem"),
		ValidityPeriodHours: pulumi.Int(24),
		AllowedUses:         pulumi.StringArray{},
		Subject:             &tls.SelfSignedCertSubjectArgs{CommonName: pulumi.String(args.Name)},
	}, pulumi.Parent(authority), pulumi.IgnoreChanges([]string{"subject.commonName"}))
	return authority, err
}

func (a *Authority) Label() pulumi.StringPtrOutput {
	return a.Cert.Subject.Elem().CommonName()
}
