title: Pulumi program in Python
about: The same upgrade, through Args classes, dictionaries and a loop.
from: providers/nimbus-1.pulumi.json
to: providers/nimbus-2.pulumi.json
order: 2
