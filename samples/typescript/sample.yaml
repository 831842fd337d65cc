title: Pulumi program in TypeScript
about: Nimbus 2 turns two lists into objects and one object into a list.
from: providers/nimbus-1.pulumi.json
to: providers/nimbus-2.pulumi.json
order: 1
