provider "helm" {
  kubernetes = {
    host = "https://cluster.example.com" # the public endpoint
    exec = { api_version = "client.authentication.k8s.io/v1", command = "login" }
  }
  registries = [
    { url = "oci://charts.example.com", username = "deploy", password = "hunter" },
  ]
  experiments = null
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  set_list = [
    # The order of these matters.
    {
      name  = "second"
      value = ["b", "a"]
    }, # kept from the old chart
    {
      "name" = "first",
      value : ["c"]
    },
    # More may follow.
  ]

  set = [{
    name  = "banner"
    value = <<-TEXT
      Welcome
        to the shop
    TEXT
  }]

  postrender = { binary_path = "./patch.sh", args = ["--fast"] }

  lifecycle {
    ignore_changes = [postrender.args]
  }
}

output "revision" {
  value = helm_release.web.metadata.revision
}

output "release" {
  value = helm_release.web.metadata
}
