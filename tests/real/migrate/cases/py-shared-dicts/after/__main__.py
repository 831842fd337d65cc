from typing import Any, Optional

import pulumi
import pulumi_tls as tls

key = tls.PrivateKey("key", algorithm="RSA")

common: dict[str, Any] = {"private_key_pem": key.private_key_pem, "subject": {"common_name": "shared"}}
shared = tls.CertRequest("shared", **common)
pulumi.export("configured", common["subject"]["common_name"])


def request(name: str, host: Optional[str] = None) -> tls.CertRequest:
    subjects = [tls.CertRequestSubjectArgs(common_name=host)] if host else []
    return tls.CertRequest(name, private_key_pem=key.private_key_pem, subject=subjects[0] if subjects else None)


request("anonymous")
named = request("named", "example.com")
pulumi.export("all", named.subject.apply(lambda v: [v] if v is not None else []))
pulumi.export("name", named.subject.apply(lambda subjects: subjects.common_name if subjects else "none"))
