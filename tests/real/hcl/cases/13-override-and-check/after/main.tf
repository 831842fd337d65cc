resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"
}

check "deployed" {
  assert {
    condition     = helm_release.web.metadata.revision >= 1
    error_message = "Not deployed."
  }
}
