terraform {
  required_providers {
    charts = {
      source = "hashicorp/helm"
    }
  }
}

variable "registries" {
  type    = map(string)
  default = { "oci://charts.example.com" = "deploy" }
}

provider "charts" {
  kubernetes { config_path = "./kubeconfig" }
  experiments {}

  dynamic "registry" {
    for_each = var.registries
    content {
      url      = registry.key
      username = registry.value
      password = "hunter"
    }
  }
}
