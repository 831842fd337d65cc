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

  set_list = concat(
    [{ name = "head", value = ["h"] }],
    [for zone, letter in local.zones : { name = "zone.${zone}", value = [letter] }],
    var.extra,
    [for set_list in ["m", "skip", "k"] : { name = set_list, value = [set_list] } if set_list != "skip"],
  )
  set           = var.loose
  set_sensitive = var.none
  postrender    = var.patch ? { binary_path = "./patch.sh" } : null
}
