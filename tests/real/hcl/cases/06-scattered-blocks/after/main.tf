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
  set_list = concat(
    [{
      name  = "z"
      value = ["first"]
    }],

    # One for each host.
    # a set, so the key is the host
    [for set_list_key, set_list_value in var.hosts : {
      name  = set_list_key
      value = [for key, value in { port = "443" } : "${set_list_value}:${key}:${value}"]
    }],
    [for key, pair in {
      y = ["1"]
      x = ["2"]
      } : {
      name  = lookup(({ key = key, value = pair }), "key")
      value = pair
    }], # sorted by key
  )
  chart = "./charts/web"

  # Not about the block below.

  postrender = one([for _ in(var.patcher == null ? [] : [1]) : {
    binary_path = var.patcher
  }])

  wait = false
}

resource "helm_release" "bare" {
  name  = "bare"
  chart = "./charts/bare"

  postrender = one([for item in [] : { binary_path = item }])
}
