#!/usr/bin/env python3
"""Compare the program with a real API server on CEL rules, their costs and values, patterns and formats.

The server reports every fault of an object at once, so one request carries many cases, each in a property of its own.
The run fails on any disagreement, and on a topic of which too little was compared.
The same seed gives the same cases.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))
import apiserver
from expressions import damage, generate

SOURCES = Path(__file__).parents[3] / "src/check"
CASES = yaml.safe_load((SOURCES / "cel/cases.yaml").read_text())
FORMATS = yaml.safe_load((SOURCES / "format/cases.yaml").read_text())
BUDGET = 10_000_000
TOPICS = ("verdicts", "costs", "results", "values", "limits", "patterns", "matches", "formats")
# The share of a topic's cases that the program may decline to judge.
MOST_NOT_CHECKED = 0.02
PATTERN_PARTS = r"""a b é . ^ $ | * + ? *? ( ) (?: (?i) (?s: (?P<n> (?= (?-m) [ ] [^ [a-c] - {2} {1,} {,2} {3,1} {600}
    { } \d \W \s \b \B \A \z \Z \Q \E \pL \p{Greek} \PN \p{^Lu} \x41 \x{e9} \101 \1 \- \e \ [:alpha:] [[:^digit:]] &&"""


def batched(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def crd_of(properties, plural="cases"):
    schema = {"type": "object", "properties": {f"p{index}": each for index, each in enumerate(properties)}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"plural": plural, "kind": plural.title()}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.cel.example.com"},
        "spec": {"group": "cel.example.com", "scope": "Cluster", "names": names, "versions": [version]},
    }


def resource_of(crd, values):
    resource = {"apiVersion": "cel.example.com/v1", "kind": crd["spec"]["names"]["kind"], "metadata": {"name": "a"}}
    return resource | {f"p{index}": value for index, value in values}


def with_rule(rule, **rest):
    return CASES["schema"] | {"x-kubernetes-validations": [{"rule": rule, **rest}]}


def by_property(count, faults):
    """Sorts (place, message) pairs into one list of messages for each property."""
    found = [[] for _ in range(count)]
    for place, message in faults:
        if (index := re.search(r"\bp(\d+)\b", place)) and "contributed to" not in message:
            found[int(index[1])].append(message)
    return found


class Judges:
    """Each method gives, for each property, the program's messages and the server's."""

    def __init__(self, program, server, folder):
        self.program, self.server, self.folder = program, server, folder
        self.counts = Counter()
        self.installed = 0

    def save(self, name, document):
        (self.folder / name).write_text(json.dumps(document, indent=1))
        return self.folder / name

    def both(self, count, arguments, verdict):
        run = subprocess.run(
            [self.program, *arguments, "--format", "json"], capture_output=True, check=False, text=True
        )
        if run.returncode not in (0, 1):
            raise RuntimeError(run.stderr)
        findings = [each for each in json.loads(run.stdout)["diagnostics"] if each["rule"] != "cel-total-cost"]
        findings = [each for each in findings if each["level"] == "error" or each["rule"].endswith("not-checked")]
        ours = [(each["field"], f"{each['rule']}: {each['message']}") for each in findings]
        causes = [] if verdict.accepted else verdict.reply["details"]["causes"]
        theirs = [(cause.get("field", ""), cause["message"]) for cause in causes]
        return list(zip(by_property(count, ours), by_property(count, theirs), strict=True))

    def check(self, properties):
        crd = crd_of(properties)
        return self.both(len(properties), ["check", self.save("crd.json", crd)], self.server.judge_crd(crd))

    def new_crd(self, properties):
        # A new name each time, as the server may go on using a deleted CRD's schema for a moment.
        self.installed += 1
        return crd_of(properties, f"cases{self.installed}")

    def validation(self, crd, resource):
        return ["validate", "--schema", self.save("crd.json", crd), self.save("resource.json", resource)]

    def validate(self, properties, values):
        crd = self.new_crd(properties)
        resource = resource_of(crd, enumerate(values))
        with self.server.installed(crd):
            verdict = self.server.judge_resource(crd, resource)
        return self.both(len(properties), self.validation(crd, resource), verdict)

    def record(self, topic, case, agrees, ours, theirs):
        outcome = "not checked" if "not-checked: " in str(ours) else "agree" if agrees else "disagree"
        self.counts[topic, outcome] += 1
        if outcome == "disagree":
            print(f"{topic}: {case}\n  program: {ours}\n  server: {[each[-400:] for each in theirs]}", flush=True)


def repeated(rule, count):
    return {"type": "array", "maxItems": count, "items": with_rule(rule)}


def stated_cost(messages):
    found = re.search(r"cel-cost: the estimated cost is ([\d,]+)", str(messages))
    return int(found[1].replace(",", "")) if found else None


def compare_rules(judges, rules):
    """Compares verdicts, then estimates, and returns the rules that both accept at a low cost."""
    verdicts = judges.check([with_rule(rule) for rule in rules])
    for rule, (ours, theirs) in zip(rules, verdicts, strict=True):
        agrees = (bool(ours), "cel-cost" in str(ours)) == (bool(theirs), "exceeds budget" in str(theirs))
        judges.record("verdicts", rule, agrees, ours, theirs)
    rules = [
        rule for rule, verdict in zip(rules, verdicts, strict=True) if verdict == ([], []) and "oldSelf" not in rule
    ]
    probes = judges.check([repeated(rule, BUDGET + 1) for rule in rules])
    costs = [(stated_cost(ours) or 0) // (BUDGET + 1) for ours, _ in probes]
    # Just over the budget, the server states the excess to six decimals.
    counts = [BUDGET // cost + 1 if cost else BUDGET + 1 for cost in costs]
    excesses = judges.check([repeated(rule, count) for rule, count in zip(rules, counts, strict=True)])
    for rule, cost, count, (ours, theirs) in zip(rules, costs, counts, excesses, strict=True):
        factor = cost * count / BUDGET
        expected = f"factor of {factor:.6f}x" if factor < 1.5 else f"factor of {factor:.1f}x"
        agrees = expected in str(theirs) if cost else not theirs
        agrees &= CASES["costs"].get(rule, cost) == cost
        judges.record("costs", f"{rule} ({cost} x {count})", agrees, ours, theirs)
    return [rule for rule, cost in zip(rules, costs, strict=True) if cost < BUDGET / 10]


def compare_results(judges, rules, expected):
    results = judges.validate([with_rule(rule, message="no") for rule in rules], [CASES["value"]] * len(rules))
    for rule, (ours, theirs) in zip(rules, results, strict=True):
        outcome = "holds" if not theirs else "cel-failed" if theirs[0].endswith('": no') else "cel-error"
        agrees = (ours[0].partition(":")[0] if ours else "holds") == outcome == expected.get(rule, outcome)
        judges.record("results", rule, agrees, ours, theirs)


def compare_values(judges, expressions):
    """A failing rule's computed message shows the value of any expression."""
    messages = {f"size('=%s='.format([{each}])) > 0": f"'=%s='.format([{each}])" for each in expressions}
    shown = [messages[rule] for rule in compare_rules(judges, list(messages))]
    properties = [with_rule("false", message="=error=", messageExpression=each) for each in shown]
    for each, (ours, theirs) in zip(shown, judges.validate(properties, [CASES["value"]] * len(shown)), strict=True):
        judges.record("values", each, ours[0].partition(": ")[2] == theirs[0].split(": ", 2)[2], ours, theirs)


def compare_limits(judges, rules):
    """Pads each rule's run to the limit of 1,000,000, so that one more unit of cost changes the verdict."""
    fillers = {"pad": {"type": "string", "maxLength": 40_000}}
    filler = "sets.contains(self.bulk, self.bulk) && self.pad.trim() != '-'"
    fillers["bulk"] = {"type": "array", "maxItems": 999, "items": {"type": "integer"}}
    properties = [with_rule(f"{filler} && ({rule}\n)", message="no") for rule in rules]
    properties = [each | {"properties": each["properties"] | fillers} for each in properties]
    crd = judges.new_crd(properties)

    def padded(crd, index, units):
        return resource_of(crd, [(index, CASES["value"] | {"bulk": [0] * 999, "pad": "a" * 10 * units})])

    def is_stopped(schema, units):
        alone = crd_of([schema])
        command = [judges.program, *judges.validation(alone, padded(alone, 0, units))]
        return "cel-cost-limit" in subprocess.run(command, capture_output=True, check=False, text=True).stdout

    with judges.server.installed(crd):
        for index, (rule, schema) in enumerate(zip(rules, properties, strict=True)):
            first = bisect_left(range(2048), True, key=partial(is_stopped, schema))
            theirs = [judges.server.judge_resource(crd, padded(crd, index, first + step)).message for step in (-1, 0)]
            judges.record("limits", rule, ["cost limit" in each for each in theirs] == [False, True], first, theirs)


def compare_patterns(judges, random, count):
    patterns = ["".join(random.choices(PATTERN_PARTS.split(), k=random.randint(1, 6))) for _ in range(count)]
    valid = []
    schemas = [{"type": "string", "pattern": pattern} for pattern in patterns]
    for schema, (ours, theirs) in zip(schemas, judges.check(schemas), strict=True):
        judges.record("patterns", schema["pattern"], bool(ours) == bool(theirs), ours, theirs)
        valid += [] if theirs else [schema] * 4
    texts = ["".join(random.choices("aabAé1λ -{]&\n", k=random.randint(0, 5))) for _ in valid]
    compare_strings(judges, "matches", list(zip(valid, texts, strict=True)))


def compare_formats(judges, random, count):
    samples = [(name, text) for name, groups in FORMATS.items() for group in groups for text in group]
    for name, text in random.choices(samples, k=count):
        at = random.randint(0, len(text))
        added = random.choice(["", random.choice(text or "a"), random.choice('0aZé.:-/@%+ ()[]<>"\\')])
        samples.append((name, text[:at] + added + text[at + random.randint(0, 2) :]))
    compare_strings(judges, "formats", [({"type": "string", "format": name}, text) for name, text in samples])


def compare_strings(judges, topic, cases):
    for batch in batched(cases, 1000):
        for case, (ours, theirs) in zip(batch, judges.validate(*zip(*batch, strict=True)), strict=True):
            judges.record(topic, case, bool(ours) == bool(theirs), ours, theirs)


def run(judges, random, count):
    recorded = {rule: outcome for outcome, rules in CASES.items() if isinstance(rules, list) for rule in rules}
    compare_rules(judges, [*recorded, *CASES["costs"]])
    compare_results(
        judges, [rule for rule in recorded if recorded[rule] in ("holds", "cel-failed", "cel-error")], recorded
    )
    compare_limits(judges, [rule for rule in CASES["holds"] if "oldSelf" not in rule])
    for batch in batched(range(count), 90):
        rules = [generate(random, "bool", random.randint(1, 4), slips=0.03 * (index % 3)) for index in batch]
        rules = [damage(random, rule) if random.random() < 0.15 else rule for rule in rules]
        compare_results(judges, compare_rules(judges, [rule for rule in rules if rule.strip()]), {})
        types = random.choices(["int", "int", "string", "string", "strings", "any"], k=len(batch))
        compare_values(judges, [generate(random, each, random.randint(1, 3)) for each in types])
    compare_patterns(judges, random, count)
    compare_formats(judges, random, 2 * count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="BIN")
    parser.add_argument("--count", type=int, default=2000, help="of rules, of values and of patterns")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, apiserver.running() as server:
        judges = Judges(options.program, server, Path(folder))
        run(judges, Random(options.seed), options.count)
        print(f"against {server.version()}")
    has_failed = False
    for topic in TOPICS:
        agree, disagree, skipped = (judges.counts[topic, each] for each in ("agree", "disagree", "not checked"))
        is_thin = agree == 0 or skipped > MOST_NOT_CHECKED * (agree + disagree + skipped)
        print(f"{topic}: {agree}/{agree + disagree} agree, {skipped} more not checked{': too few compared' * is_thin}")
        has_failed |= disagree > 0 or is_thin
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
