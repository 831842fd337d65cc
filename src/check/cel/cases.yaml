# Rules on `schema`, by their outcome for `value`. The unit tests hold the program to this file, and
# tests/real/cel/differential.py holds a real API server to it.

schema:
  type: object
  required: [name]
  properties:
    name: {type: string, maxLength: 20}
    text: {type: string, maxLength: 100}
    absent: {type: string, maxLength: 9}
    free: {type: string}
    mode: {type: string, enum: [fast, thorough]}
    count: {type: integer}
    ratio: {type: number}
    flag: {type: boolean}
    port: {x-kubernetes-int-or-string: true, maxLength: 8}
    nothing: {type: string, nullable: true, maxLength: 3}
    data: {type: string, format: byte, maxLength: 40}
    wait: {type: string, format: duration}
    day: {type: string, format: date}
    at: {type: string, format: date-time}
    namespace: {type: string, maxLength: 11}
    x-y.z: {type: integer}
    numbers: {type: array, maxItems: 7, items: {type: integer}}
    words: {type: array, maxItems: 5, items: {type: string, maxLength: 12}}
    many: {type: array, items: {type: string}}
    zones: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 6}}
    labels: {type: object, maxProperties: 6, additionalProperties: {type: string, maxLength: 30}}
    blob: {x-kubernetes-preserve-unknown-fields: true}
    ports:
      type: array
      maxItems: 3
      x-kubernetes-list-type: map
      x-kubernetes-list-map-keys: [name]
      items:
        type: object
        required: [name]
        properties:
          name: {type: string, maxLength: 15}
          number: {type: integer}
          hosts: {type: array, maxItems: 9, items: {type: string, maxLength: 63}}
    inner:
      type: object
      properties:
        text: {type: string, maxLength: 50}
        labels: {type: object, maxProperties: 2, additionalProperties: {type: string, maxLength: 70}}
    template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}

value:
  name: web-1
  text: "Grüße, World "
  free: 10.0.0.1
  mode: fast
  count: 3
  ratio: 2
  flag: true
  port: http
  nothing: null
  data: aGk=
  wait: 90m
  day: "2024-02-29"
  at: "2024-03-10T23:30:00.5+02:00"
  namespace: prod
  x-y.z: 7
  numbers: [3, 1, 2]
  words: [b, a, b]
  many: []
  zones: [east, west]
  labels: {app: shop}
  blob: {a: 1}
  ports: [{name: http, number: 80, hosts: [a.example, b.example]}, {name: https}]
  inner: {text: deep, labels: {k: v}}
  template: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {}}

holds:
  - 1 + 2 * 3 - -4 == 11 && 7 / 2 == 3 && -7 % 4 == -3 && 0x10u == 16u && 1e3 == 1000.0
  - "r'\\d' == '\\\\d' && '''a''' == \"\\x61\" && b'\\xff' != b'\\x00' // and a comment"
  - self.count < 3.5 && self.ratio == 2.0 && 1u < 2
  - self.absent == 'x' || true
  - "!(self.absent == 'x' && false)"
  - "!has(self.absent) && !has(self.nothing) && has(self.labels.app) && !('tier' in self.labels)"
  - self.__namespace__ == 'prod' && self.namespace == 'prod' && self.x__dash__y__dot__z == 7
  - "type(self.port) == string ? self.port == 'http' : self.port > 0"
  - self.template.kind == 'Pod' && self.template.metadata.name == 'p'
  - self.data == b'hi' && self.wait == duration('1h30m') && self.day < self.at
  - self.at.getHours() == 21 && self.at.getDate('Asia/Tokyo') == 11 && self.day.getDayOfYear() == 59
  - self.zones == ['west', 'east'] && self.words != ['a', 'b', 'b'] && size(self.zones + ['east']) == 2
  - size(self.ports + self.ports) == 2
  - self.numbers.all(n, n > 0) && self.numbers.exists_one(n, n == 1) && !self.many.exists(m, m == '')
  - self.numbers.filter(n, n > 1).map(n, n * 2) == [6, 4] && self.numbers.map(n, n < 3, -n) == [-1, -2]
  - self.numbers.all(i, n, i < 3 && n > 0) && self.numbers.transformList(i, n, i + n) == [3, 2, 4]
  - "self.labels.transformMapEntry(k, v, {v: k}) == {'shop': 'app'}"
  - self.ports.exists(p, p.number == 80)
  - self.?absent.orValue('d') == 'd' && self.ports[?5].?name.orValue('') == '' && [?self.?absent].size() == 0
  - self.?name.optMap(n, size(n)).value() == 5 && !optional.ofNonZeroValue('').hasValue()
  - self.numbers.sum() == 6 && self.numbers.min() == 1 && !self.numbers.isSorted() && self.words.lastIndexOf('b') == 2
  - sets.contains(self.words, ['a']) && sets.equivalent(self.words, ['a', 'b']) && !sets.intersects(self.zones, self.words)
  - size(self.text) == 13 && self.text.substring(2, 4) == 'üß' && self.text.indexOf('W') == 7
  - self.text.trim().upperAscii() == 'GRüßE, WORLD' && self.name.split('-') == ['web', '1'] && self.words.join('/') == 'b/a/b'
  - self.name.matches('^[a-z]+-\\d$') && self.name.find('[0-9]+') == '1' && self.name.findAll('[a-z]', 2) == ['w', 'e']
  - "'%s has %d at %.1f'.format([self.name, self.count, self.ratio]) == 'web-1 has 3 at 2.0'"
  - url('https://a.example:8443/x y?k=1&k=2').getQuery()['k'] == ['1', '2'] && !isURL('a.example')
  - cidr('10.0.0.0/8').containsIP(self.free) && ip('::1').isLoopback() && !isIP('010.0.0.1')
  - quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(1).asApproximateFloat() == 1.5
  - semver('1.2.3-rc.1').isLessThan(semver('v1.2.3', true)) && !isSemver('1.2')
  - "!format.dns1123Label().validate(self.name).hasValue() && format.uuid().validate(self.name).hasValue()"
  - self.count != oldSelf.count

cel-failed:
  - self.count > 3
  - self.words.all(w, self.words.exists_one(v, v == w))
  - self.port == 80
  - self.name.matches('^\\w+$')

cel-error:
  - self.absent == 'x'
  - self.nothing == 'x'
  - self.numbers[3] == 0
  - self.ports.all(p, p.number > 0)
  - self.port > 0
  - self.count / 0 == 1
  - 9223372036854775807 + self.count > 0
  - quantity(self.name).isInteger()
  - quantity('2') == quantity('1').add(1)
  - "'%s'.format([b'\\xff']) != ''"
  - self.numbers.filter(n, n > 9).min() == 0

cel-syntax:
  - self.count = 3
  - self.flag and self.flag
  - (self.flag
  - self.name.matches('\d')
  - has(self.labels['app'])
  - self.numbers.all(1, true)
  - 9223372036854775808 > 0

cel-unknown-field:
  - self.cuont > 0
  - has(self.blob)
  - self.words.length > 0
  - has(self.template.spec)
  - has(self.template.metadata.labels)

cel-unknown-name:
  - count > 0
  - len(self.words) > 0
  - self.numbers.sort() == [1, 2, 3]
  - cel.bind(a, 1, a > 0)
  - math.greatest(1, 2) == 2

cel-type:
  - self.count
  - self.port
  - self.count == '3'
  - self.count == 3.0
  - self.ratio * 2 > 1.0
  - self.name != null
  - self.at > '2024'
  - self.?flag
  - self.words.contains('a')
  - "[1, 'a'].size() == 2"
  - self.inner == self.ports[0]

cel-constant:
  - self.name.matches('(?=a)')
  - self.wait > duration('1d')
  - self.at > timestamp('2024-01-01')
  - "'%d'.format([self.name]) == ''"

cel-cost:
  - self.many.all(m, m.matches('^a+$'))
  - self.many.all(a, self.many.exists_one(b, a == b))
  - (self.name + string(self.count)).contains('a')

# The server's estimate for one run of the rule.
costs:
  self.count > 0: 3
  has(self.name): 1
  self.name == self.text: 12
  self.mode.matches('^f'): 3
  self.free.matches('^[0-9.]+$'): 943721
  self.words.all(w, w.contains('a')): 48
  self.labels.all(k, k.matches('^[a-z]+$')): 39
  self.words.join(', ').size() > 0: 29
  self.ports.all(p, p.hosts.all(h, h.matches('^a'))): 831
  # The loop over `p.hosts` is charged by the size of `p.name`.
  self.ports.all(p, p.hosts.all(h, h != p.name)): 2181
