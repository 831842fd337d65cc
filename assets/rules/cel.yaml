# The examples follow the conventions of checks.yaml.

- id: cel-syntax
  title: A CEL expression does not parse
  level: error
  explanation: |
    A rule or `messageExpression` must be a CEL expression of at most 100,000 characters and 250 levels. A backslash in
    a string starts an escape, so write a regular expression as a raw string.
  wrong: |
    # Among the fields of spec:
    code:
      type: string
      maxLength: 63
      x-kubernetes-validations:
        - rule: self.matches('^\d+$')
  right: |
    # Among the fields of spec:
    code:
      type: string
      maxLength: 63
      x-kubernetes-validations:
        - rule: self.matches(r'^\d+$')

- id: cel-unknown-field
  title: A rule reads a field that it cannot see
  level: error
  explanation: |
    A rule sees the declared properties below its own place. It does not see preserved unknown fields or properties
    without a type, and of `metadata` only `name` and `generateName`. In a name, `-`, `.` and `/` are written
    `__dash__`, `__dot__` and `__slash__`.
  wrong: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - rule: self.minimum <= self.max
  right: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - rule: self.min <= self.max

- id: cel-unknown-name
  title: A rule uses a variable or function that does not exist
  level: error
  explanation: |
    The variables are `self` and `oldSelf`. The functions are CEL's own, its string, set and optional extensions, and
    the Kubernetes libraries that the chosen version allows in a new rule.
  wrong: |
    # Among the fields of spec:
    code:
      type: string
      maxLength: 63
      x-kubernetes-validations:
        - rule: len(self) > 2
  right: |
    # Among the fields of spec:
    code:
      type: string
      maxLength: 63
      x-kubernetes-validations:
        - rule: size(self) > 2
  reference: https://kubernetes.io/docs/reference/using-api/cel/

- id: cel-type
  title: The types in a CEL expression do not fit
  level: error
  explanation: |
    A rule must give a bool and a `messageExpression` a string. CEL converts nothing by itself: a `number` is a double,
    and a string with the format `date`, `date-time`, `duration` or `byte` is no longer a string.
  wrong: |
    # Among the fields of spec:
    share:
      type: number
      x-kubernetes-validations:
        - rule: self * 100 <= 50
  right: |
    # Among the fields of spec:
    share:
      type: number
      x-kubernetes-validations:
        - rule: self * 100.0 <= 50

- id: cel-constant
  title: A constant in a CEL expression is not valid
  level: error
  explanation: |
    The server reads constant durations, timestamps, regular expressions and format strings when it compiles the rule.
  wrong: |
    # Among the fields of spec:
    timeout:
      type: string
      format: duration
      x-kubernetes-validations:
        - rule: self <= duration('1d')
  right: |
    # Among the fields of spec:
    timeout:
      type: string
      format: duration
      x-kubernetes-validations:
        - rule: self <= duration('24h')

- id: cel-untyped
  title: A rule stands on a value without a type
  level: error
  explanation: |
    `self` needs a type. A schema that only preserves unknown fields has none, and nor has a list or map of such values.
  wrong: |
    # Among the fields of spec:
    config:
      x-kubernetes-preserve-unknown-fields: true
      x-kubernetes-validations:
        - rule: self == oldSelf
  right: |
    # Among the fields of spec:
    config:
      type: object
      x-kubernetes-preserve-unknown-fields: true
      x-kubernetes-validations:
        - rule: self == oldSelf

- id: cel-cost
  title: A CEL expression could cost too much
  level: error
  explanation: |
    The server estimates the worst case from `maxItems`, `maxProperties` and `maxLength`, and where one is missing it
    assumes a value that fills a 3 MB request. A rule's estimate is multiplied by the number of times that its place can
    occur, and must be at most 10,000,000.

    The hint gives limits that were tried and fit. The server cannot tell the size of some computed values, such as
    `string(number)` and what `format` gives; no limit helps there.
  wrong: |
    # Among the fields of spec:
    hosts:
      type: array
      items: {type: string}
      x-kubernetes-validations:
        - rule: self.all(host, host.matches('^[a-z.]+$'))
  right: |
    # Among the fields of spec:
    hosts:
      type: array
      maxItems: 100
      items: {type: string, maxLength: 253}
      x-kubernetes-validations:
        - rule: self.all(host, host.matches('^[a-z.]+$'))

- id: cel-total-cost
  title: The rules of a schema could cost too much together
  level: error
  explanation: |
    The estimates of all expressions in one version's schema must add up to at most 100,000,000. The four most costly
    are reported, each with limits that cut it to a tenth.
  wrong: |
    # Among the fields of spec:
    sizes:
      type: array
      maxItems: 1900000
      items: {type: integer}
      x-kubernetes-validations:
        [&rule {rule: "self.all(n, n > 0)"}, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule]
  right: |
    # Among the fields of spec:
    sizes:
      type: array
      maxItems: 1000
      items: {type: integer}
      x-kubernetes-validations:
        [&rule {rule: "self.all(n, n > 0)"}, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule, *rule]

- id: cel-message
  title: A rule's message is missing or malformed
  level: error
  explanation: |
    A `message` is one line that is not blank. A rule of several lines must have one, even beside a `messageExpression`.
  wrong: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - rule: |
            self > 0 &&
            self < 10
  right: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - rule: |
            self > 0 &&
            self < 10
          message: must be from 1 to 9

- id: cel-reason
  title: A rule's reason is not one that the server knows
  level: error
  explanation: |
    `reason` is `FieldValueInvalid`, `FieldValueForbidden`, `FieldValueRequired` or `FieldValueDuplicate`.
  wrong: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - {rule: self > 0, reason: Invalid}
  right: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - {rule: self > 0, reason: FieldValueInvalid}

- id: cel-field-path
  title: A rule's fieldPath names no field
  level: error
  explanation: |
    `fieldPath` starts at the rule's own place and takes `.name` and `['name']` steps through objects and maps. It
    cannot enter a list.
  wrong: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - {rule: self.min <= self.max, fieldPath: .spec.range.min}
  right: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - {rule: self.min <= self.max, fieldPath: .min}

- id: cel-old-self
  title: oldSelf is used where there is no old value
  level: error
  explanation: |
    The server pairs old and new items only in a list with `x-kubernetes-list-type: map`, so `oldSelf` is refused within
    any other list. `optionalOldSelf` is refused on a rule that does not use `oldSelf`.
  wrong: |
    # Among the fields of spec:
    sizes:
      type: array
      items:
        type: integer
        x-kubernetes-validations:
          - rule: self == oldSelf
  right: |
    # Among the fields of spec:
    sizes:
      type: array
      items: {type: integer}
      x-kubernetes-validations:
        - rule: self == oldSelf

- id: cel-failed
  title: A value breaks a CEL rule
  level: error
  explanation: |
    The message is the CRD author's. As on create, a rule that uses `oldSelf` runs only if it has `optionalOldSelf:
    true`. A `default` must pass the rules at and below its own place.
  wrong: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - {rule: self.min <= self.max, message: min must not exceed max}
    # In a manifest:
    spec: {range: {min: 5, max: 2}}
  right: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - {rule: self.min <= self.max, message: min must not exceed max}
    # In a manifest:
    spec: {range: {min: 2, max: 5}}

- id: cel-error
  title: A CEL rule could not be evaluated
  level: error
  explanation: |
    The server refuses a resource on which a rule ends in an error. Most often the rule reads a field that is not set.
  wrong: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - rule: self.min <= self.max
    # In a manifest:
    spec: {range: {min: 5}}
  right: |
    # Among the fields of spec:
    range:
      type: object
      properties:
        min: {type: integer}
        max: {type: integer}
      x-kubernetes-validations:
        - rule: "!has(self.min) || !has(self.max) || self.min <= self.max"
    # In a manifest:
    spec: {range: {min: 5}}

- id: cel-cost-limit
  title: The rules cost too much on this value
  level: error
  explanation: |
    The server stops a rule at a cost of 1,000,000, and all the rules of a resource at 10,000,000. A rule can pass the
    estimate and still reach these limits.
  wrong: |
    # Among the fields of spec:
    sizes:
      type: array
      maxItems: 12
      items: {type: integer}
      x-kubernetes-validations:
        - rule: self.all(a, self.all(b, self.all(c, self.all(d, self.all(e, a + b + c + d + e > 0)))))
    # In a manifest:
    spec: {sizes: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  right: |
    # Among the fields of spec:
    sizes:
      type: array
      maxItems: 12
      items: {type: integer}
      x-kubernetes-validations:
        - rule: self.all(a, self.all(b, self.all(c, self.all(d, self.all(e, a + b + c + d + e > 0)))))
    # In a manifest:
    spec: {sizes: [1, 2, 3]}

- id: cel-not-checked
  title: A CEL expression could not be judged
  level: warning
  explanation: |
    The server may accept or refuse it. This covers protocol buffer messages, `%e` in a format string, quantities of
    more than 38 digits, values and types of enormous size, and under `validate` a rule that does not compile.
  wrong: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - rule: "self > google.protobuf.Int64Value{value: 1}"
  right: |
    # Among the fields of spec:
    size:
      type: integer
      x-kubernetes-validations:
        - rule: self > 1
