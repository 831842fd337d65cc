resource "helm_release" "web" {
  count = 1
  name  = "web"
  chart = "./charts/web"
}

locals {
  records = [{ web = { metadata = [{ name = "record" }] } }]
}

resource "terraform_data" "after" {
  input      = length(helm_release.web)
  depends_on = [helm_release.web]
}

output "names" {
  value = [for helm_release in local.records : helm_release.web.metadata[0].name]
}

output "states" {
  value = [for release in helm_release.web : release.name if release != null]
}
