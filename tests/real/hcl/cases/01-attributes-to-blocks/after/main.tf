provider "helm" {
  kubernetes {
    host = "https://cluster.example.com" # the public endpoint
    exec {
      api_version = "client.authentication.k8s.io/v1"
      command     = "login"
    }
  }
  registry {
    url      = "oci://charts.example.com"
    username = "deploy"
    password = "hunter"
  }
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  # The order of these matters.
  set_list {
    name  = "second"
    value = ["b", "a"]
  } # kept from the old chart

  set_list {
    name  = "first"
    value = ["c"]
  }
  # More may follow.

  set {
    name  = "banner"
    value = <<-TEXT
      Welcome
        to the shop
    TEXT
  }

  postrender {
    binary_path = "./patch.sh"
    args        = ["--fast"]
  }

  lifecycle {
    ignore_changes = [postrender[0].args]
  }
}

output "revision" {
  value = helm_release.web.metadata[0].revision
}

output "release" {
  value = one(helm_release.web.metadata)
}
