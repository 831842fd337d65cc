resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  set = [{
    name  = "replicas"
    value = 2
  }]
}

resource "terraform_data" "audit" {
  input = jsonencode(helm_release.web)
}
