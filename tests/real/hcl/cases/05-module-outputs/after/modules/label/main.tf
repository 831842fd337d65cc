variable "release" {
  type = any
}

variable "facts" {
  type = list(object({ chart = string }))
}

output "text" {
  value = "${var.release.metadata.name}/${var.facts[0].chart}"
}
