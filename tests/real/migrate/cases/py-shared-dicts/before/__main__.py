from typing import Any, Optional

import pulumi
import pulumi_tls as tls

key = tls.PrivateKey("key", algorithm="RSA")

common: dict[str, Any] = {"private_key_pem": key.private_key_pem, "subjects": [{"common_name": "shared"}]}
shared = tls.CertRequest("shared", **common)
pulumi.export("configured", common["subjects"][0]["common_name"])


def request(name: str, host: Optional[str] = None) -> tls.CertRequest:
    subjects = [tls.CertRequestSubjectArgs(common_name=host)] if host else []
    return tls.CertRequest(name, private_key_pem=key.private_key_pem, subjects=subjects)


request("anonymous")
named = request("named", "example.com")
pulumi.export("all", named.subjects)
pulumi.export("name", named.subjects.apply(lambda subjects: subjects[0].common_name if subjects else "none"))
