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
  kubernetes  = { config_path = "./kubeconfig" }
  experiments = {}

  registries = [for key, value in var.registries : {
    url      = key
    username = value
    password = "hunter"
  }]
}
