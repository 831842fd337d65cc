"""The provider of old.json and new.json: what it answers, and what its upgrade does to a value or a path.

This is written without schemaview, and says what a migrated program must give to the new SDK.
"""

import json

CERTIFICATE, APP = "acme:index/certificate:Certificate", "acme:index/app:App"
SERVER, VOLUME, IMAGE = "acme:compute/server:Server", "acme:compute/volume:Volume", "acme:compute/getImage:getImage"
PAGER, GET_PAGER = "acme:index/pager:Pager", "acme:index/getPager:getPager"
SUCCESSORS = {PAGER: "acme:alerts/siren:Siren", GET_PAGER: "acme:alerts/getSiren:getSiren"}

FOUND = {"id": 4100, "label": "debian", "disks": [{"format": "raw", "size": 25}], "window": {"day": "Sunday"}}
ISSUED = {"certificate": "PEM", "issuers": [{"name": "Root", "url": "https://ca.example.com"}]}
# The second answer lacks what is optional. A resource gets it if "bare" is in its name, and a call if in its arguments.
ANSWERS = {
    CERTIFICATE: (ISSUED, {"certificate": "PEM", "issuers": [{"name": "Root"}]}),
    APP: ({"url": "https://app.example.com"},) * 2,
    SERVER: (
        {"address": "192.0.2.1", "backups": {"enabled": True, "schedule": {"day": "Monday", "hour": 3}}},
        {"address": "192.0.2.2", "backups": {"enabled": False}},
    ),
    PAGER: ({"status": "armed"},) * 2,
    IMAGE: ({**FOUND, "notes": [{"text": "stable"}]}, FOUND),
    GET_PAGER: ({"number": "112", "status": "armed"},) * 2,
}

PATHS = {
    "subjects": "subject",
    "subjects[0].organization": "subject.organization",
    "subjects[0].streets[0]": "subject.streets[0]",
    "issuers": "issuer",
    "limits[0].memory": "limits.memory",
    "interfaces[0].label": "interface.label",
    "spec.services[0].routes.weight": "spec.services[0].routes[0].weight",
    "zone": "network.zone",
    "hidden": "listed",
}


def only(items):
    assert len(items) <= 1, f"{items} does not fit into one object"
    return items[0] if items else None


def upgraded(token, old):
    """The inputs or outputs `old` of a resource or function, in the new shape."""
    new = json.loads(json.dumps(old))

    def change(holder, key, to, convert=lambda value: value):
        if holder.get(key) is not None:
            holder[to] = convert(holder.pop(key))

    if token == "pulumi:providers:acme":
        change(new, "endpoints", "endpoint", only)
    elif token == CERTIFICATE:
        change(new, "subjects", "subject", only)
        change(new, "issuers", "issuer", only)
    elif token == APP:
        for service in new.get("spec", {}).get("services", []):
            change(service, "routes", "routes", lambda route: [route])
    elif token == SERVER:
        change(new.get("backups", {}), "schedule", "schedules", lambda schedule: [schedule])
        change(new, "backups", "backups", lambda backups: [backups])
        change(new, "limits", "limits", only)
        change(new, "interfaces", "interface", only)
        change(new, "zone", "network", lambda zone: {**new.get("network", {}), "zone": zone})
        change(new, "hidden", "listed", lambda hidden: not hidden)
        change(new, "flavour", "plan", lambda flavour: {"Small": "s1", "Large": "s4"}.get(flavour, flavour))
        change(new, "enableLogs", "logsEnabled")
        new.pop("legacy", None)
    elif token == VOLUME:
        change(new, "snapshotId", "snapshotId", lambda number: str(int(number)))
    elif token == IMAGE:
        change(new, "id", "id", lambda number: str(int(number)))
        change(new, "filters", "filter", only)
        change(new, "disks", "disk", only)
        change(new, "notes", "note", only)
        change(new, "window", "windows", lambda window: [window])
    return new


def answers(side):
    if side == "old":
        return ANSWERS
    return {SUCCESSORS.get(token, token): [upgraded(token, one) for one in both] for token, both in ANSWERS.items()}


def expected(seen):
    """What a program does after the upgrade, given what it did before."""

    def use(old):
        token = old["token"]
        new = {**old, "token": SUCCESSORS.get(token, token), "inputs": upgraded(token, old["inputs"])}
        if "paths" in old:
            new["paths"] = {option: [PATHS.get(path, path) for path in paths] for option, paths in old["paths"].items()}
        if token == PAGER:
            new["aliases"] = sorted([*old.get("aliases", []), PAGER])
        return new

    return {**seen, "uses": [use(old) for old in seen["uses"]]}
