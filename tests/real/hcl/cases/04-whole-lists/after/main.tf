resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  postrender = {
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
    helm_release.web.metadata.name,
    helm_release.web.metadata.chart,
    one(helm_release.web.metadata[*].version),
    join(",", helm_release.web.metadata.*.namespace),
    lookup(helm_release.web.metadata, "revision", 0),
    helm_release.web.metadata["app_version"],
  ]
}

output "exported" {
  value = helm_release.web.metadata[*]
}

output "counted" {
  value = [length(helm_release.web.postrender[*]), length(helm_release.worker[0].postrender[*])]
}

output "looped" {
  value = [for entry in helm_release.web.metadata[*] : entry.name]
}

output "instances" {
  value = [
    helm_release.worker.*.metadata.name,
    helm_release.worker.*.metadata[1].name,
    flatten(helm_release.worker[*].metadata[*])[1].name,
  ]
}

output "fallback" {
  value = try((helm_release.worker[0].postrender[*])[0], "none")
}
