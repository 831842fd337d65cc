"""Prints what the engine is sent, and what the program reads back."""

import json
from typing import assert_type

import pulumi
import pulumi_crds as crds
import pulumi_inn as inn
from pulumi_crds.freight.v1 import Depot
from pulumi_kubernetes.meta.v1 import ObjectMetaArgs

sent = {}


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        sent[args.name] = {"token": args.typ, "inputs": args.inputs}
        return "1", {**args.inputs, "status": {"trackingCode": "T1"}}

    def call(self, args):
        return {"text": args.args["left"] + args.args["right"]} if args.args else {"value": 3}, []


def only_compiled(room: inn.Room, item: crds.post_office.v1.ParcelArgs):
    room.light(level=1)
    assert_type(room.key(), pulumi.Output[str])
    assert_type(room.import_(), pulumi.Output[int])
    crds.post_office.v1.ParcelList("all", items=[item, {"metadata": {"name": "second"}}])


@pulumi.runtime.test
async def main():
    v1 = crds.post_office.v1
    engine = {"max_threads": 2, "undeclared_key": True}
    spec = v1.ParcelSpecArgs(
        secret_name=pulumi.Output.from_input("address"),
        retry_policy="Never",
        class_="second",
        home_url="home",
        dock=7,
        payload=[{"as_given": "x"}],
        labels_by_town={"some_town": "north"},
        stops=[v1.ParcelSpecStopsArgs(town_name="Ely")],
        engine=engine,
    )
    from_classes = v1.Parcel("classes", v1.ParcelInitArgs(metadata=ObjectMetaArgs(name="first"), spec=spec))
    parcel = v1.Parcel(
        "first",
        metadata={"name": "first"},
        spec={
            "secret_name": "address",
            "retry_policy": "Never",
            "class_": "second",
            "home_url": "home",
            "dock": 7,
            "payload": [{"as_given": "x"}],
            "labels_by_town": {"some_town": "north"},
            "stops": [{"town_name": "Ely"}],
            "engine": engine,
        },
    )
    secret_name = parcel.spec.apply(lambda spec: spec.secret_name)
    assert_type(secret_name, pulumi.Output[str])
    town = from_classes.spec.apply(lambda spec: spec.stops[0].town_name if spec.stops else None)
    code = parcel.status.apply(lambda status: status.tracking_code)
    metadata = crds.meta.v1.ObjectMetaPatchArgs(name="first")
    patch = v1.ParcelPatch("patch", metadata=metadata, spec=v1.ParcelSpecPatchArgs(locker=4))
    depot = Depot("depot", spec={"bytes": 5_000_000_000})
    called = [inn.join("b", "a").text, inn.count_output()]
    read = await pulumi.Output.all(secret_name, town, code, patch.spec.locker, depot.spec.bytes, *called).future()
    assert sent.pop("classes") == sent["first"], sent
    print(json.dumps({"sent": sent, "read": read, "depends": parcel in await parcel.spec.secret_name.resources()}))


pulumi.runtime.set_mocks(Mocks())
_ = main()
