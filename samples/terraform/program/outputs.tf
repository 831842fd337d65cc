locals {
  cluster = nimbus_cluster.shop
}

output "most_nodes" {
  value = local.cluster.autoscaler[0].max_nodes
}

output "ports" {
  value = nimbus_load_balancer.front.listener[*].port
}
