"""Runs the program in the current folder under Pulumi's mocks, and prints what it registers and exports."""

import asyncio
import importlib
import json
import sys

import pulumi

asyncio.set_event_loop(asyncio.new_event_loop())
sys.path[:0] = [".", "sdks/crds"]
seen = {"resources": {}, "outputs": {}}


class Recorder(pulumi.runtime.Mocks):
    def new_resource(self, args):
        seen["resources"][args.name] = {"type": args.typ, "inputs": args.inputs}
        return args.name, args.inputs | {"status": {"phase": "Ready"}}

    def call(self, args):
        return {}, None


@pulumi.runtime.test
def run():
    return pulumi.Output.all(**importlib.import_module("program").outputs).apply(seen["outputs"].update)


pulumi.runtime.set_mocks(Recorder(), preview=False)
run()
print(json.dumps(seen))
