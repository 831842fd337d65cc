title: Terraform configuration
about: Nimbus 3 turns every block into an attribute, and drops an argument.
from: providers/nimbus-2.terraform.json
to: providers/nimbus-3.terraform.json
order: 4
