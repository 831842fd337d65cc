resource "tls_private_key" "web" {
  algorithm = "ECDSA"
}

resource "tls_cert_request" "web" {
  key_algorithm   = tls_private_key.web.algorithm
  private_key_pem = tls_private_key.web.private_key_pem

  subject {
    common_name = "example.com"
  }
}
