"""Prints what the engine is sent, and what the program reads back."""

import json
from typing import assert_type

import pulumi
import pulumi_crds as crds
from pulumi_kubernetes.meta.v1 import ObjectMetaArgs

sent = []


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        sent.append({"token": args.typ, "inputs": args.inputs})
        return "1", {**args.inputs, "status": {"trackingCode": "T1"}}

    def call(self, args):
        return {}, []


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
    from_classes = v1.Parcel("classes", v1.ParcelArgs(metadata=ObjectMetaArgs(name="first"), spec=spec))
    parcel = v1.Parcel(
        "dictionaries",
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
    read = await pulumi.Output.all(secret_name, town, code).future()
    assert sent[0] == sent[1], sent
    print(json.dumps({**sent[0], "read": read, "depends": parcel in await parcel.spec.secret_name.resources()}))


pulumi.runtime.set_mocks(Mocks())
_ = main()
