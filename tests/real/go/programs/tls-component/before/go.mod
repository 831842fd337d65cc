module example.com/shop

go 1.24

require github.com/pulumi/pulumi-tls/sdk/v4 v4.4.0
