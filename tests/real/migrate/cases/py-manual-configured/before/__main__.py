import pulumi
import pulumi_tls as tls

key = tls.PrivateKey("key", algorithm="RSA")
tls.CertRequest("web", private_key_pem=key.private_key_pem, **pulumi.Config().require_object("request"))
