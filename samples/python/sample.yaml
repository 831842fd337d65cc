title: Pulumi program in Python
about: The upgrade to Nimbus 2, through Args classes, dictionaries and a loop.
from: providers/nimbus-1.pulumi.json
to: providers/nimbus-2.pulumi.json
order: 3
