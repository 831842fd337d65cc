"""Runs the Pulumi program in the current folder against the monitor at the given address."""

import asyncio
import runpy
import sys

import pulumi.runtime
from pulumi.runtime import settings


async def main(address):
    pulumi.runtime.configure(pulumi.runtime.Settings("shop", "test", monitor=address, engine=address, dry_run=False))
    await settings._load_monitor_feature_support()
    await pulumi.runtime.run_in_stack(lambda: runpy.run_path(".", run_name="__main__"))


sys.path.insert(0, ".")
asyncio.run(main(sys.argv[1]))
