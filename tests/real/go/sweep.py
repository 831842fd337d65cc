"""Writes a program that reads and gives every property of an old schema, one on each line and with its exact Go type.

Once it is migrated, every line that was not left for a person has to compile against the new SDK.
"""

import json
from urllib.parse import unquote

SCALARS = {"string": ("string", "String", '"7"'), "integer": ("int", "Int", "7"), "boolean": ("bool", "Bool", "true")}
SCALARS["number"] = ("float64", "Float64", "7")


def title(name):
    return name[0].upper() + name[1:]


def stem(token):
    return title(token.split(":")[-1])


class Sweep:
    def __init__(self, path):
        self.schema = json.loads(path.read_text())
        self.types = self.schema.get("types", {})
        self.resources = {stem(token) for token in self.schema["resources"]}

    def nested(self, spec):
        token = unquote(spec.get("$ref", "")).removeprefix("#/types/")
        name = stem(token) + "Type" * (stem(token) in self.resources) if token else None
        return (name, self.types[token]) if "properties" in self.types.get(token, {}) else (None, None)

    def leaves(self, holder, chain=()):
        """Each way to a scalar, as steps of a name, whether it is optional, whether it is a list, and a type."""
        for name, spec in holder.get("properties", {}).items():
            is_list = spec.get("type") == "array"
            inner = spec["items"] if is_list else spec
            type_name, nested = self.nested(inner)
            step = (title(name), name not in holder.get("required", []), is_list, type_name or inner.get("type"))
            if nested and len(chain) < 4:
                yield from self.leaves(nested, (*chain, step))
            elif inner.get("type") in SCALARS and not {"$ref", "oneOf"} & inner.keys():
                yield (*chain, step)

    def plain_read(self, chain):
        path = "".join(f".{name}{'[0]' * is_list}" for name, _, is_list, _ in chain)
        _, is_optional, is_list, scalar = chain[-1]
        return f"var _ {SCALARS[scalar][0]} = {'*' * (is_optional and not is_list)}it{path}"

    def output_read(self, chain):
        path, is_pointer = "it", False
        for position, (name, is_optional, is_list, _) in enumerate(chain):
            path += f".{name}{'()' * bool(position)}{'.Index(pulumi.Int(0))' * is_list}"
            is_pointer = (is_pointer or is_optional) and not is_list
        return f"var _ pulumi.{SCALARS[chain[-1][3]][1]}{'Ptr' * is_pointer}Output = {path}"

    def given(self, chain, is_plain):
        (name, is_optional, is_list, type_name), *rest = chain
        if rest:
            value = f"sdk.{type_name}{'' if is_plain else 'Args'}{{{self.given(rest, is_plain)}}}"
            listed = f"[]sdk.{type_name}" if is_plain else f"sdk.{type_name}Array"
            single = "&" * (is_optional or not is_plain) + value
        else:
            plain, wrapper, literal = SCALARS[type_name]
            value = literal if is_plain else f"pulumi.{wrapper}({literal})"
            listed = f"[]{plain}" if is_plain else f"pulumi.{wrapper}Array"
            single = f"pulumi.{wrapper}Ref({literal})" if is_plain and is_optional else value
        return f"{name}: {listed}{{{value}}}" if is_list else f"{name}: {single}"

    def functions(self):
        for token, resource in self.schema["resources"].items():
            name = stem(token)
            inputs = {"properties": resource.get("inputProperties", {})}
            lines = [self.output_read(chain) for chain in self.leaves(resource) if chain[0][0] not in ("Id", "Urn")]
            lines += [f"_ = &sdk.{name}Args{{{self.given(chain, False)}}}" for chain in self.leaves(inputs)]
            yield name, f"it *sdk.{name}", lines
        for token, function in self.schema["functions"].items():
            name = stem(token)
            name = "Lookup" + name[3:] if name[3:] in self.resources else name
            lines = [self.plain_read(chain) for chain in self.leaves(function.get("outputs", {}))]
            for chain in self.leaves(function.get("inputs", {})):
                lines.append(f"_, _ = sdk.{name}(nil, &sdk.{name}Args{{{self.given(chain, True)}}})")
            yield name, f"it *sdk.{name}Result", lines

    def write(self, folder, module):
        folder.mkdir(parents=True)
        imports = f'import (\n\tsdk "{module}"\n\t"github.com/pulumi/pulumi/sdk/v3/go/pulumi"\n)\n'
        (folder / "main.go").write_text("package main\n\nfunc Main() {}\n")
        for name, parameter, lines in self.functions():
            body = "".join(f"\t{line}\n" for line in ["var _ pulumi.Input", *lines])
            (folder / f"{name}_.go").write_text(
                f"package main\n\n{imports}\nfunc use{name}({parameter}) {{\n{body}}}\n"
            )
