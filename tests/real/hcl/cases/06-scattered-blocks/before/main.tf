variable "hosts" {
  type    = set(string)
  default = ["b.example.com", "a.example.com"]
}

variable "patcher" {
  type    = string
  default = "./patch.sh"
}

resource "helm_release" "web" {
  name = "web"
  set_list {
    name  = "z"
    value = ["first"]
  }
  chart = "./charts/web"

  # One for each host.
  dynamic "set_list" {
    for_each = var.hosts # a set, so the key is the host
    content {
      name  = set_list.key
      value = [for key, value in { port = "443" } : "${set_list.value}:${key}:${value}"]
    }
  }

  # Not about the block below.

  dynamic "postrender" {
    for_each = var.patcher == null ? [] : [1]
    content {
      binary_path = var.patcher
    }
  }

  dynamic "set_list" {
    for_each = {
      y = ["1"]
      x = ["2"]
    }
    iterator = pair
    content {
      name  = lookup(pair, "key")
      value = pair["value"]
    }
  } # sorted by key

  wait = false
}

resource "helm_release" "bare" {
  name  = "bare"
  chart = "./charts/bare"

  dynamic "postrender" {
    for_each = []
    content { binary_path = postrender.value }
  }
}
