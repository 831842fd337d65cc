variable "sizes" {
  type    = map(object({ cpu = string, memory = string }))
  default = { small = { cpu = "1", memory = "1Gi" }, large = { cpu = "4", memory = "8Gi" } }
}

variable "floor" {
  type    = object({ cpu = string })
  default = { cpu = "100m" }
}

resource "kubernetes_pod" "job" {
  metadata {
    name = "job"
  }

  spec {
    dynamic "container" {
      for_each = var.sizes
      content {
        name  = container.key
        image = "shop/job:1"

        resources {
          limits {
            cpu    = container.value.cpu
            memory = container.value.memory
          }
          dynamic "requests" {
            for_each = var.floor[*]
            content {
              cpu = requests.value.cpu
            }
          }
        }
      }
    }
  }

  lifecycle {
    ignore_changes = [spec[0].container[0].resources[0].limits[0].memory]
  }
}

output "limits" {
  value = [for container in kubernetes_pod.job.spec[0].container : container.resources[0].limits[0].cpu]
}
