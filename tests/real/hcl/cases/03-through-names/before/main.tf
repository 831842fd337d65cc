resource "helm_release" "app" {
  for_each = toset(["shop", "blog"])
  name     = each.key
  chart    = "./charts/app"

  set {
    name  = "tenant"
    value = each.value
  }
}

resource "helm_release" "db" {
  name  = "db"
  chart = "./charts/db"

  lifecycle {
    postcondition {
      condition     = self.metadata[0].revision > 0
      error_message = "No revision of ${self.metadata.0.name}."
    }
  }
}

resource "terraform_data" "probe" {
  for_each = helm_release.app
  input    = "${each.key}:${each.value.metadata[0].version}"
}

locals {
  database = helm_release.db
  facts    = local.database.metadata
  byname   = { for name, release in helm_release.app : name => release.metadata }
  all      = concat(values(helm_release.app), [helm_release.db])
}

output "facts" {
  value = [local.facts[0].chart, local.facts.0.revision, local.byname["shop"][0].name]
}

output "all" {
  value = [for release in local.all : release.metadata[0].app_version]
}

output "probes" {
  value = [for probe in terraform_data.probe : probe.input]
}

output "report" {
  value = <<-TEXT
    %{for name, release in helm_release.app~}
    ${name} is at ${release.metadata[0].revision}
    %{endfor~}
  TEXT
}
