variable "extra" {
  type    = list(object({ name = string, value = list(string) }))
  default = [{ name = "z", value = ["1"] }, { name = "a", value = ["2"] }]
}

variable "none" {
  type    = list(object({ name = string, value = string }))
  default = null
}

variable "loose" {
  default = [{ name = "plain", value = "x" }, { name = "typed", value = "7", type = "string" }]
}

variable "patch" {
  type    = bool
  default = true
}

locals {
  zones = { west = "w", east = "e" }
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./charts/web"

  set_list {
    name  = "head"
    value = ["h"]
  }

  dynamic "set_list" {
    for_each = local.zones
    content {
      name  = "zone.${set_list.key}"
      value = [set_list.value]
    }
  }

  dynamic "set_list" {
    for_each = coalesce(var.extra, [])
    content {
      name  = set_list.value.name
      value = set_list.value.value
    }
  }

  dynamic "set_list" {
    iterator = set_list_item
    for_each = [for set_list in ["m", "skip", "k"] : { name = set_list, value = [set_list] } if set_list != "skip"]
    content {
      name  = set_list_item.value.name
      value = set_list_item.value.value
    }
  }
  dynamic "set" {
    for_each = coalesce(var.loose, [])
    content {
      name  = set.value.name
      type  = try(set.value.type, null)
      value = try(set.value.value, null)
    }
  }
  dynamic "set_sensitive" {
    for_each = coalesce(var.none, [])
    content {
      name  = set_sensitive.value.name
      value = set_sensitive.value.value
    }
  }
  dynamic "postrender" {
    for_each = (var.patch ? { binary_path = "./patch.sh" } : null)[*]
    content {
      binary_path = postrender.value.binary_path
    }
  }
}
