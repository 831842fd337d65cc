terraform {
  required_providers {
    nimbus = {
      source  = "acme/nimbus"
      version = "~> 2.0"
    }
  }
}

variable "extra_ports" {
  type    = map(number)
  default = { grpc = 9090 }
}

resource "nimbus_cluster" "shop" {
  name   = "shop"
  region = "eu-west"

  autoscaler {
    min_nodes = 2
    max_nodes = 12 # the sale in November needs ten
  }

  lifecycle {
    ignore_changes = [autoscaler[0].min_nodes]
  }
}

resource "nimbus_load_balancer" "front" {
  name   = "front"
  region = nimbus_cluster.shop.region

  # Browsers.
  listener {
    protocol = "https"
    port     = 443
  }

  dynamic "listener" {
    for_each = var.extra_ports
    content {
      protocol = listener.key
      port     = listener.value
    }
  }
}

resource "nimbus_backend" "shop" {
  load_balancer_id = nimbus_load_balancer.front.id
  address          = nimbus_cluster.shop.endpoint
  port             = 8080
  weight           = 10
}
