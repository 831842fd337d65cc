package main

import (
	"github.com/pulumi/pulumi-tls/sdk/v4/go/tls"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		key, err := tls.NewPrivateKey(ctx, "root", &tls.PrivateKeyArgs{Algorithm: pulumi.String("RSA")})
		if err != nil {
			return err
		}
		_, err = tls.NewSelfSignedCert(ctx, "root", &tls.SelfSignedCertArgs{
			PrivateKeyPem:       key.PrivateKeyPem,
			ValidityPeriodHours: pulumi.Int(8760), // a year
			AllowedUses:         pulumi.StringArray{pulumi.String("cert_signing")},
			Subjects: tls.SelfSignedCertSubjectArray{
				// Shown by browsers.
				&tls.SelfSignedCertSubjectArgs{
					CommonName:   pulumi.String("Shop Root"), // keep short
					Organization: pulumi.String("Shop"),
				},
			},
		}, pulumi.IgnoreChanges([]string{"subjects[0].organization", "allowedUses"}))
		if err != nil {
			return err
		}
		_, err = tls.NewCertRequest(ctx, "web", &tls.CertRequestArgs{
			PrivateKeyPem: key.PrivateKeyPem,
			Subjects:      tls.CertRequestSubjectArray{tls.CertRequestSubjectArgs{CommonName: pulumi.String("web")}},
			DnsNames:      pulumi.ToStringArray([]string{"shop.test"}),
		})
		if err != nil {
			return err
		}
		_, err = tls.NewCertRequest(ctx, "nameless", &tls.CertRequestArgs{
			PrivateKeyPem: key.PrivateKeyPem,
			Subjects:      tls.CertRequestSubjectArray{},
			Uris:          pulumi.ToStringArray([]string{"spiffe://shop/web"}),
		})
		return err
	})
}
