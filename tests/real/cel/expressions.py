"""Random CEL expressions of a chosen type, over the schema of src/check/cel/cases.yaml."""

import re
from random import Random

# For each type, the forms that give it. `<type>` is a hole; `<x:type>` is one in which `x` is a new variable of that
# type, the same throughout the form. The forms without holes end the recursion.
FORMS = {
    "bool": """true; false; self.flag; has(self.absent); has(self.nothing); has(self.labels.app); has(self.inner.text)
        !<bool>; <bool> && <bool>; <bool> || <bool>; (<bool> ? <bool> : <bool>); type(<any>) == type(<any>)
        <int> < <int>; <int> == <int>; <int> >= <double>; <uint> > <int>; <double> != <double>; <string> == <string>
        <string> <= <string>; <bytes> < <bytes>; <duration> > <duration>; <time> <= <time>; <ints> == <ints>
        <strings> != <strings>; <map> == <map>; <port> == <port>; <dyn> == <any>; <dyn> > <int>; type(<dyn>) == string
        <string> in <strings>; <int> in <ints>; <string> in <map>; <dyn> in <strings>; has(<port>.number)
        <string>.contains(<string>); <string>.startsWith(<string>); <string>.endsWith(<string>)
        <string>.matches(<pattern>); matches(<string>, <pattern>); <dyn>.matches(<pattern>); <maybe>.hasValue()
        <ints>.all(<x:int>, <bool>); <strings>.exists(<x:string>, <bool>); <strings>.exists_one(<x:string>, <bool>)
        <map>.all(<x:string>, <bool>); <ports>.all(<x:port>, <bool>); <ports>.exists(<x:port>, <bool>)
        <map>.all(<x:string>, <y:string>, <bool>); <strings>.existsOne(<x:int>, <y:string>, <bool>)
        <ints>.isSorted(); <strings>.isSorted(); sets.contains(<strings>, <strings>); sets.equivalent(<ints>, <ints>)
        sets.intersects(<strings>, <strings>); isURL(<url text>); isIP(<ip text>); isCIDR(<cidr text>)
        ip.isCanonical(<ip text>); <ip>.isLoopback(); <ip>.isGlobalUnicast(); <ip>.isLinkLocalUnicast(); <ip> == <ip>
        <ip>.isLinkLocalMulticast(); <ip>.isUnspecified(); <cidr>.containsIP(<ip>); <cidr>.containsIP(<ip text>)
        <cidr>.containsCIDR(<cidr text>); <cidr> == <cidr>; <url> == <url>; isQuantity(<quantity text>)
        <quantity>.isInteger(); <quantity>.isLessThan(<quantity>); <quantity> == <quantity>; isSemver(<semver text>)
        isSemver(<semver text>, <bool>); <semver>.isGreaterThan(<semver>); <semver> == <semver>; <maybe> == <maybe>
        <format>.validate(<string>).hasValue(); <format> == <format>; bool(<string>); <any> == null""",
    "int": """0; 1; 2; -1; 7; 9223372036854775807; self.count; self.x__dash__y__dot__z
        (<int> + <int>); (<int> - <int>); <int> * <int>; <int> / <int>; <int> % <int>; -(<int>); size(<string>)
        size(<ints>); <strings>.size(); size(<map>); size(<bytes>); size(<dyn>); <ints>[<int>]; <port>.number
        int(<double>); int(<string>); int(<uint>); int(<time>); int(<dyn>); <ints>.sum(); <ints>.min(); <ints>.max()
        <ints>.indexOf(<int>); <strings>.lastIndexOf(<string>); <string>.indexOf(<string>); <ip>.family()
        <string>.lastIndexOf(<string>); <string>.indexOf(<string>, <int>); <string>.lastIndexOf(<string>, <int>)
        <time>.getFullYear(); <time>.getDayOfWeek(<zone>); <time>.getHours(<zone>); <time>.getDayOfYear()
        <time>.getMilliseconds(); <duration>.getMinutes(); <duration>.getMilliseconds(); <cidr>.prefixLength()
        <quantity>.asInteger(); sign(<quantity>); <quantity>.compareTo(<quantity>); <semver>.minor()
        <semver>.compareTo(<semver>); <ints>[?<int>].orValue(<int>); (<bool> ? <int> : <int>)""",
    "uint": "0u; 3u; 18446744073709551615u; uint(<int>); uint(<double>); (<uint> + <uint>); (<uint> - <uint>)",
    "double": """0.0; 1.5; -2.25; 1e21; 1234567.0; self.ratio; (<double> + <double>); <double> / <double>
        double(<int>); double(<string>); <quantity>.asApproximateFloat(); [<double>, <double>].sum()""",
    "string": """''; 'a'; 'b'; '-'; '12'; 'true'; 'ß'; 'app'; self.name; self.text; self.mode; self.absent; self.free
        self.namespace; self.__namespace__; self.inner.text; self.labels.app; self.template.metadata.name
        (<string> + <string>); <strings>[<int>]; <map>[<string>]; <port>.name; string(<int>); string(<double>)
        string(<bytes>); string(<time>); string(<duration>); string(<bool>); string(<dyn>); string(<ip>); string(<cidr>)
        <string>.lowerAscii(); <string>.upperAscii(); <string>.trim(); <string>.charAt(<int>); <strings>.min()
        <string>.substring(<int>); <string>.substring(<int>, <int>); <string>.replace(<string>, <string>)
        <string>.replace(<string>, <string>, <int>); <strings>.join(); <strings>.join(<string>); strings.quote(<string>)
        <string>.find(<pattern>); <maybe>.orValue(<string>); <maybe>.value(); (<bool> ? <string> : <string>)
        '%s/%d'.format([<any>, <int>]); '%.2f %x'.format([<double>, <string>]); <url>.getScheme(); <url>.getHost()
        <url>.getHostname(); <url>.getPort(); <url>.getEscapedPath()""",
    "bytes": r"b''; b'hi'; b'\xff'; self.data; bytes(<string>); (<bytes> + <bytes>)",
    "duration": """self.wait; duration('1.5s'); duration('-2h3m'); duration(<string>); (<time> - <time>)
        (<duration> + <duration>)""",
    "time": """self.at; self.day; timestamp('2001-02-03T04:05:06.789-07:00'); timestamp(<int>)
        (<time> + <duration>); (<time> - <duration>)""",
    "ints": """self.numbers; [1, 2]; []; [<int>, <int>]; (<ints> + <ints>); <ints>.filter(<x:int>, <bool>)
        <strings>.map(<x:string>, <int>); <ints>.transformList(<x:int>, <y:int>, <bool>, <int>)""",
    "strings": """self.words; self.zones; self.many; ['a', 'east']; [<string>]; [<string>, ?<maybe>]; <port>.hosts
        (<strings> + <strings>); <string>.split(<string>); <string>.split(<string>, <int>); <string>.findAll(<pattern>)
        <string>.findAll(<pattern>, <int>); <strings>.filter(<x:string>, <bool>); <ports>.map(<x:port>, <string>)
        <ints>.map(<x:int>, <bool>, <string>); <map>.map(<x:string>, <string>); <url>.getQuery()['k']
        [<maybe>].unwrapOpt(); (<bool> ? <strings> : <strings>)""",
    # One entry each, as Go visits a map in no fixed order.
    "map": """self.labels; self.inner.labels; {'a': 'b'}; {<string>: <string>}; {?<string>: <maybe>}
        <map>.transformMap(<x:string>, <y:string>, <string>)
        <map>.transformMapEntry(<x:string>, <y:string>, {<string>: <string>})""",
    "ports": "self.ports; (<ports> + <ports>); <ports>.filter(<x:port>, <bool>); [<port>]",
    "port": "self.ports[0]; self.ports[1]; <ports>[<int>]",
    "dyn": "self.port; dyn(<any>)",
    "maybe": """self.?absent; self.?name; self.?nothing; self.?inner.text; optional.none(); optional.of(<string>)
        optional.ofNonZeroValue(<string>); <map>[?<string>]; <strings>.first(); <strings>.last(); <maybe>.or(<maybe>)
        <maybe>.optMap(<x:string>, <string>); <maybe>.optFlatMap(<x:string>, <maybe>); <ports>[?<int>].name""",
    "any": "null; <bool>; <int>; <uint>; <double>; <string>; <bytes>; <duration>; <time>; <ints>; <strings>; <map>",
    "pattern": r"'^[a-z]+$'; 'b*'; r'\d|\s'; '(?i)W.'; ''; <string>",
    "zone": "'UTC'; 'America/New_York'; '-05:30'; '+14:00'; 'Nowhere'",
    "url": "url('/a'); url(<url text>)",
    "url text": "'https://u@a.example:1/x y?k=1&k=%20#f'; 'http://[::1]:80'; '/p?k'; 'a:b'; '//h/p'; <string>",
    "ip": "ip('::'); ip(<ip text>); <cidr>.ip()",
    "ip text": "self.free; '127.0.0.1'; '169.254.0.1'; 'FE80::1'; 'ff02::1'; '::ffff:1.2.3.4'; '01.2.3.4'; <string>",
    "cidr": "cidr('10.0.0.0/8'); cidr(<cidr text>); <cidr>.masked()",
    "cidr text": "'10.0.0.1/24'; '0.0.0.0/0'; 'fe80::1/10'; '10.0.0.0/33'; (<ip text> + '/' + string(<int>))",
    "quantity": "quantity('1'); quantity(<quantity text>); <quantity>.add(<quantity>); <quantity>.sub(<int>)",
    "quantity text": "'500m'; '1.5Gi'; '2Ki'; '1e3'; '-.5'; '9Ei'; '1000m'; '0.1n'; '1K'; '20E'; <string>",
    "semver": "semver('1.0.0'); semver(<semver text>); semver(<semver text>, <bool>)",
    "semver text": "'1.2.3'; '1.2.3-rc.1+b'; '1.2.3-rc.a'; 'v01.2'; '1.2-a'; '1.2.3-01'; <string>",
    "format": """format.dns1123Label(); format.dns1035LabelPrefix(); format.dns1123SubdomainPrefix(); format.uri()
        format.qualifiedName(); format.labelValue(); format.byte(); format.named('date').value()""",
}
CHOICES = {name: [form.strip() for form in re.split(r"[;\n]", forms)] for name, forms in FORMS.items()}
HOLE = re.compile(r"<(?:([xy]):)?([a-z]+(?: text)?)>")
TOKEN = re.compile(r"'[^']*'|\w+|\S")
STRAY = [*"()[]{}.,?:!-+'\"", "==", "&&", "in", "null", "1", "1.", "0x", "self", "if", "size", "all", "int"]


def generate(random: Random, wanted: str, depth: int, scope=(), slips=0.0) -> str:
    """`slips` is the chance that a hole gets another type than it needs."""
    if random.random() < slips:
        wanted = random.choice(list(CHOICES))
    variables = [name for name, kind in scope if kind == wanted]
    if variables and random.random() < 0.6:
        return random.choice(variables)
    leaves = [form for form in CHOICES[wanted] if not HOLE.search(form)]
    form = random.choice(leaves if depth <= 0 and wanted != "any" or random.random() < 0.15 else CHOICES[wanted])
    inner = list(scope)

    def fill(hole):
        if not hole[1]:
            filled = generate(random, hole[2], depth - 1, tuple(inner), slips)
            return f"({filled})" if " " in filled and hole[2] in ("bool", "int", "double", "any") else filled
        inner.append((f"v{len(inner)}", hole[2]))
        return inner[-1][0]

    return HOLE.sub(fill, form)


def damage(random: Random, expression: str) -> str:
    token = random.choice(list(TOKEN.finditer(expression)))
    replacement = random.choice(["", token[0] * 2, random.choice(STRAY), token[0] + random.choice(STRAY)])
    return expression[: token.start()] + replacement + expression[token.end() :]
