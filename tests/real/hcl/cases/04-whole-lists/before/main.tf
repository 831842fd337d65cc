resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  postrender {
    binary_path = "./patch.sh"
  }
}

resource "helm_release" "worker" {
  count = 2
  name  = "worker-${count.index}"
  chart = "./charts/worker"
}

output "single" {
  value = [
    one(helm_release.web.metadata).name,
    element(helm_release.web.metadata, 0).chart,
    one(helm_release.web.metadata[*].version),
    join(",", helm_release.web.metadata.*.namespace),
    lookup(helm_release.web.metadata[0], "revision", 0),
    helm_release.web.metadata[0]["app_version"],
  ]
}

output "exported" {
  value = helm_release.web.metadata
}

output "counted" {
  value = [length(helm_release.web.postrender), length(helm_release.worker[0].postrender)]
}

output "looped" {
  value = [for entry in helm_release.web.metadata : entry.name]
}

output "instances" {
  value = [
    helm_release.worker.*.metadata.0.name,
    helm_release.worker.*.metadata[1][0].name,
    flatten(helm_release.worker[*].metadata)[1].name,
  ]
}

output "fallback" {
  value = try(helm_release.worker[0].postrender[0], "none")
}
