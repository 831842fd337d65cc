module "first" {
  source = "./modules/release"
  name   = "first"
}

module "many" {
  source   = "./modules/release"
  for_each = toset(["b", "a"])
  name     = each.key
}

module "label" {
  source  = "./modules/label"
  release = module.first.release
  facts   = module.first.release.metadata[*]
}

output "names" {
  value = [module.first.facts.name, [for one in module.many : one.release.metadata.revision]]
}

output "label" {
  value = module.label.text
}
