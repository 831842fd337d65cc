"""Imports every module of each package, and has Pulumi resolve every annotation as it does in a deployment."""

import importlib
import sys
import typing
from pathlib import Path

import pulumi
from pulumi import _types

for folder in map(Path, sys.argv[1:]):
    sys.path.insert(0, str(folder))
    names = [".".join(path.relative_to(folder).with_suffix("").parts) for path in folder.glob("*/**/*.py")]
    assert names, folder
    # A package may be named like an installed one, or like the one before.
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if (folder / name.split(".")[0]).is_dir()}
    for name in names:
        module = importlib.import_module(name.removesuffix(".__init__"))
        assert Path(module.__file__ or "").is_relative_to(folder), module
        for value in [value for value in vars(module).values() if isinstance(value, type)]:
            if _types.is_input_type(value):
                _types.input_type_types(value)
            elif _types.is_output_type(value):
                _types.output_type_types(value)
            elif issubclass(value, pulumi.Resource):
                _types.resource_types(value)
            elif typing.is_typeddict(value) and folder.name.startswith("plain_"):
                typing.get_type_hints(value)
    sys.path.pop(0)
    for name in [name for name in sys.modules if (folder / name.split(".")[0]).is_dir()]:
        del sys.modules[name]
    sys.modules.update(hidden)
