"""Each shared case's `why`, in all six languages: compiling does not catch a dropped enum value.

Usage: cases.py BIN SHARED
"""

import json
import re
import sys
from pathlib import Path

from judge import JUDGES, run

binary, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2]) / "cases"
# What an input property with a given wire name looks like.
DECLARATIONS = {
    "typescript": r'^ *(?P<name>"?WIRE"?)\??: (?P<type>pulumi\.Input.*|any);$',
    "python": r'^ *(?P<name>\w+): (?P<type>pulumi\.Input.*|Any) = pulumi\.property\("WIRE"',
    "go": r'^\t(?P<name>\w+) +(?P<type>\S*Input) +`pulumi:"WIRE"`',
    "java": r'@Import\(name = "WIRE".*\n *private (?P<type>.*?) (?P<name>\w+)(?: =.*)?;',
    "csharp": r'\[Input\("WIRE".*?\]\s*(?:public|private) (?P<type>.*?) (?P<name>\w+)(?: \{|;)',
    "rust": r'(?:rename = "WIRE".*\n *pub |pub (?=(?:r#)?WIRE:))(?P<name>[\w#]+): (?P<type>.*),',
}


class Code:
    def __init__(self, case, language, *options):
        self.case, self.language = case, language
        self.text = run(binary, "types", next(case.glob("input.*")), "--lang", language, *options)
        self.facts = json.loads((case / "case.json").read_text())
        comments = r'^[ \t]*(//|/\*\*$| \*|#(?!\[)).*\n|^ *"""\n(.*\n)*? *"""\n'
        self.bare = re.sub(comments, "", self.text, flags=re.MULTILINE)

    def select(self, selector):
        return Code(self.case, self.language, "--select", selector)

    def pick(self, *spellings):
        return dict(zip(JUDGES, spellings, strict=True))[self.language]

    def declarations(self, wire):
        return list(re.finditer(DECLARATIONS[self.language].replace("WIRE", re.escape(wire)), self.bare, re.MULTILINE))

    def type_of(self, wire):
        found = self.declarations(wire)
        assert found, f"no property {wire}"
        return found[0]["type"]

    def has_type(self, wire, *spellings):
        assert self.pick(*spellings) in self.type_of(wire), f"{wire} is {self.type_of(wire)}"

    def has(self, *spellings):
        unaligned = re.sub(r"(?<=\S) +", " ", self.bare)
        assert re.search(self.pick(*spellings), unaligned), f"no {self.pick(*spellings)}"

    def has_distinct_identifiers(self):
        names = [self.declarations(wire)[0]["name"] for wire in self.facts["typed"]]
        assert len(set(names)) == len(names), names
        assert self.language == "typescript" or all(re.fullmatch(r"(r#)?[A-Za-z_]\w*", name) for name in names), names

    def has_values(self, wire, values):
        """In the type itself or as constants, each under a name of its own."""
        text = self.select(f"widget.spec.{wire}").bare if self.language not in ("typescript", "python") else ""
        if self.language == "rust":
            variants = re.findall(
                r'(?:rename = (".*")\)\]\n)? {4}(\w+),',
                text.split("pub enum WidgetSpec" + wire.title())[1].split("}")[0],
            )
            named = {name: json.loads(value) if value else name for value, name in variants}
        elif text:
            block = text.split("WidgetSpec" + wire.title() + (" = " if self.language == "go" else " {"))[1]
            block = re.split(r"^ *[})]$", block, flags=re.MULTILINE)[0]
            named = {
                name: json.loads(value) for name, value in re.findall(r'(\w+) += (?:pulumi.String\()?(".*")', block)
            }
        else:
            named = dict(enumerate(json.loads(value) for value in re.findall(r'"[^"]*"', self.type_of(wire))))
        assert list(named.values()) == values, named

    def has_resources(self, *tokens):
        for token in tokens:
            version, kind = token.split(":")
            wanted = f'API_VERSION: &\'static str = "{version}"' if self.language == "rust" else f'"kubernetes:{token}"'
            assert wanted in self.bare and re.search(rf"(class _?|struct |type ){kind}\b", self.bare), token

    def has_its_kinds(self):
        self.has_resources(*(f"shop.example.com/v1:{kind}" for kind in self.facts["kinds"]))


def description_ends_comment(code):
    for words in ("restock four times", "any shelf", "Sale", "users", "explains"):
        assert words in code.text and words not in code.bare, words
    assert "*/15" not in code.text or code.language not in ("typescript", "java")
    assert "as <summary>" not in code.text or code.language not in ("csharp", "java")


def empty_and_foreign_documents(code):
    code.has_its_kinds()


def enum_of_symbols(code):
    code.has_values("comparison", ["=", "!=", "<", "<=", ">", "*"])


def enum_values_collide(code):
    code.has_values("finish", ["matte", "Matte", "MATTE", ""])
    code.has_values("transport", ["sea-freight", "sea_freight", "seaFreight", "air:express", "Self"])


def groups_share_first_label(code):
    groups = re.findall(r"group: (\S+)", (code.case / "input.yaml").read_text())
    code.has_resources(*(f"{group}/v1:Widget" for group in groups))
    apart = [
        [bool(code.select(f"{group}/v1/Widget").declarations(wire)) for wire in ("aisle", "pallets")]
        for group in groups
    ]
    assert sorted(apart) == [[False, True], [True, False]], apart


def int_or_string(code):
    either = (
        "number | string",
        "int | str",
        "pulumi.Input",
        "Either<Integer, String>",
        "Union<int, string>",
        "IntOrString",
    )
    for wire in ("dock", "spare"):
        code.has_type(wire, *either)
    code.has_type(
        "lanes",
        "<number | string>[]",
        "Sequence[pulumi.Input[int | str",
        "ArrayInput",
        "List<Either<",
        "InputList<Union<",
        "Vec<support::IntOr",
    )
    code.has_type(
        "quotas",
        "]: pulumi.Input<number | string>",
        "[str, pulumi.Input[int | str",
        "MapInput",
        "String, Either<",
        "InputMap<Union<",
        "String, support::IntOr",
    )


def keyword_names(code):
    code.has_distinct_identifiers()
    keywords = code.pick(
        "",
        "class from async import",
        "func type",
        "class default package import",
        "class namespace",
        "type self async crate",
    )
    assert all(code.declarations(wire)[0]["name"] != wire for wire in keywords.split())


def kind_ends_in_generated_suffix(code):
    code.has_its_kinds()
    code.has(*(["GuestInitArgs"] * 5), "struct GuestArgs ")


def kind_shadows_builtin(code):
    code.has_its_kinds()
    code.has(
        r"const Object = _Object",
        r"class String\(",
        "type String struct",
        r"public String\(java\.lang\.String",
        r"public String\(string",
        "::std::string::String",
    )


def legacy_v1beta1(code):
    code.has_type("flavour", "string", "str", "String", "String", "string", "String")


def map_of_arrays_of_objects(code):
    item = "WidgetSpecStockByTown"
    spellings = (
        f"]: pulumi.Input<pulumi.Input<{item}>[]>",
        f"[str, pulumi.Input[Sequence[pulumi.Input[{item}Args]",
        f"{item}ArrayMapInput",
    )
    code.has_type(
        "stockByTown",
        *spellings,
        f"Map<String, List<{item}Args>>",
        f"InputMap<ImmutableArray<{item}Args>>",
        f"Map<String, Vec<{item}>>",
    )


def names_collide_after_casing(code):
    code.has_distinct_identifiers()
    assert len({code.type_of(wire) for wire in ("batchSize", "batch_size", "batch-size")}) == 3


def nested_type_names_collide(code):
    locks = {found["type"] for found in code.declarations("lock") if "Patch" not in found["type"]}
    assert len({code.type_of("doorLock"), *locks}) == 3
    for path, own in (("doorLock", "code"), ("door.lock", "keyed"), ("window.lock", "latched")):
        narrow = code.select(f"widget.spec.{path}")
        assert [wire for wire in ("code", "keyed", "latched") if narrow.declarations(wire)] == [own]


def no_schema(code):
    code.has_its_kinds()
    # Java and C# can send only declared properties, so there the resource takes any `spec`.
    code.has(
        r"\[key: string\]: any",
        r"\*\*__extra__",
        "Extra pulumi.Map",
        "Output<Object> spec",
        r"Input<object>\? Spec",
        r"serde\(flatten\)",
    )


def no_spec(code):
    assert not re.search(r"\bspec\b|WidgetSpec", code.bare, re.IGNORECASE)


def nullable_fields(code):
    code.has_values("tier", ["gold", "silver"])
    code.has(
        r"owner: pulumi.Input<string \| null>",
        r'owner: pulumi.Input\[str\] \| None = pulumi.property\("owner"\)',
        r"Owner \*string",
        r"Optional<String> owner\(\)",
        r"readonly string\? Owner",
        r"owner: Option<String>,(?s:.*)tier: Option<Option<(?s:.*)Vec<Option<",
    )


def oneof_beside_properties(code):
    assert re.search("exactly one of `(pickupDesk|courier)`, `", code.text)


def preserve_unknown_beside_properties(code):
    code.has(
        r"interface WidgetSpecEngine \{[^}]*\[key: string\]: any",
        r"WidgetSpecEngineArgs \| Mapping\[str, Any\]",
        r"type WidgetSpecEngineArgs struct \{[^}]*Extra pulumi.Map",
        "Either<WidgetSpecEngineArgs, Map<String, Object>>",
        "InputUnion<WidgetSpecEngineArgs, ImmutableDictionary<string, object>>",
        r"struct WidgetSpecEngine \{[^}]*flatten",
    )


def properties_named_like_schema_words(code):
    code.has_distinct_identifiers()


def punctuated_names(code):
    code.has_distinct_identifiers()
    assert "WidgetSpecRetryPolicy" in code.type_of("retry-policy")


def several_versions(code):
    versions = re.findall(r"name: (v\d\w*)\n\s*served: true", (code.case / "input.yaml").read_text())
    code.has_resources(*(f"shop.example.com/{version}:Widget" for version in versions))
    assert len({found["type"] for found in code.declarations("size")}) > 1


def spec_and_status_readable(code):
    for name in ("Spec", "Status"):
        wire, own = name.lower(), f"Widget{name}"
        spellings = (
            rf"{wire}: pulumi.Output<outputs.shop.v1.{own}>",
            rf"{wire}: pulumi.Output\[_outputs.{own}\]",
            f"{name} {own}Output",
        )
        code.has(*spellings, rf"Output<{own}> {wire}\(\)", f"Output<Outputs.{own}> {name}", f"{wire}: Option<{own}>")


def structured_defaults(code):
    assert "WidgetSpecBox" in code.type_of("box") and "WidgetSpecOptions" in code.type_of("options")
    code.has_type(
        "colours", "<string>[]", "Sequence[", "StringArrayInput", "List<String>", "InputList<string>", "Vec<String>"
    )


def terraform_single_item_block(code):
    code.has(
        r"awning\?: pulumi.Input<inputs.KioskAwning \| undefined>;",
        r"awning: pulumi.Input\[KioskAwningArgs\] \| None",
        "Awning KioskAwningPtrInput",
        r"Optional<Output<KioskAwningArgs>> awning\(\)",
        r"Input<Inputs.KioskAwningArgs>\? Awning",
        "awning: Option<KioskAwning>",
    )
    code.has_type(
        "shelves",
        "KioskShelf>[]",
        "Sequence[",
        "KioskShelfArrayInput",
        "List<KioskShelf",
        "InputList<",
        "Vec<KioskShelf>",
    )


def failures_of(case):
    why = globals().get(case.name.replace("-", "_"))
    if why is None:
        print(f"{case.name}: its `why` has no test yet; only its typed names are checked")
    for language in JUDGES:
        try:
            code = Code(case, language)
            if why:
                why(code)
            # The `why` of these two covers what has no input, or no type of its own in Go.
            if why not in (spec_and_status_readable, int_or_string):
                for wire in code.facts["typed"]:
                    assert not re.search(
                        r"\b(any|Any|Object|object|Value)\b|^pulumi.Input$", code.type_of(wire).split("Args")[0]
                    ), wire
        except AssertionError as error:
            yield f"{case.name}, {language}: {error}"


results = [list(failures_of(path.parent)) for path in sorted(folder.glob("*/case.json"))]
print(*(failure for failures in results for failure in failures), sep="\n")
print(f"{results.count([])}/{len(results)} cases are right in all six languages")
sys.exit(not results or any(results))
