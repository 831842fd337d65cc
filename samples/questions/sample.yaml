title: Questions, answered once
about: The schemas do not say where timeout went. Answer once, and see every site rewritten.
from: questions/courier-1.pulumi.json
to: questions/courier-2.pulumi.json
order: 2
