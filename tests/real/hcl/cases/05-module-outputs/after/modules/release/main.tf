variable "name" {
  type = string
}

resource "helm_release" "this" {
  name  = var.name
  chart = "./charts/${var.name}"

  set = [{
    name  = "name"
    value = var.name
  }]
}

output "release" {
  value = helm_release.this
}

output "facts" {
  value = helm_release.this.metadata
}
