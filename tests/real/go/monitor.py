"""A resource monitor that records what a program registers, and calls its transforms as the engine would.

Pulumi's mocks do not run transforms. This also stands in for the Kubernetes provider: it decodes YAML, and makes the
children of a yaml.v2 component, named `[prefix:][namespace/]name` and with the default namespace filled in.
"""

import glob
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import yaml
from google.protobuf import empty_pb2, json_format, struct_pb2
from pulumi.runtime.proto import (
    callback_pb2,
    callback_pb2_grpc,
    engine_pb2,
    engine_pb2_grpc,
    provider_pb2,
    resource_pb2,
    resource_pb2_grpc,
)

CLUSTER_WIDE = {"Namespace", "ClusterRole"}


def struct(value):
    return json_format.ParseDict(value, struct_pb2.Struct())


def urn_of(parent, type_, name):
    chain = parent.split("::")[2] + "$" if parent and "pulumi:pulumi:Stack" not in parent else ""
    return f"urn:pulumi:test::shop::{chain}{type_}::{name}"


def objects_in(text):
    return [document for document in yaml.safe_load_all(text) if document]


class Engine(engine_pb2_grpc.EngineServicer):
    def Log(self, request, context):
        if request.severity == engine_pb2.ERROR:
            print(request.message)
        return empty_pb2.Empty()

    def SetRootResource(self, request, context):
        return engine_pb2.SetRootResourceResponse()

    def GetRootResource(self, request, context):
        return engine_pb2.GetRootResourceResponse()


class Monitor(resource_pb2_grpc.ResourceMonitorServicer):
    def __init__(self, folder):
        self.folder = folder
        self.resources, self.inherited, self.stack_wide = {}, {}, []
        self.server = grpc.server(ThreadPoolExecutor(32))
        resource_pb2_grpc.add_ResourceMonitorServicer_to_server(self, self.server)
        engine_pb2_grpc.add_EngineServicer_to_server(Engine(), self.server)
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def SupportsFeature(self, request, context):
        return resource_pb2.SupportsFeatureResponse(hasSupport=request.id in ("transforms", "aliasSpecs", "secrets"))

    def Invoke(self, request, context):
        return provider_pb2.InvokeResponse(**{"return": struct({"result": objects_in(request.args["text"])})})

    def RegisterResourceOutputs(self, request, context):
        return empty_pb2.Empty()

    def RegisterStackTransform(self, request, context):
        self.stack_wide.append(request)
        return empty_pb2.Empty()

    def SignalAndWaitForShutdown(self, request, context):
        return empty_pb2.Empty()

    def RegisterResource(self, request, context):
        options = resource_pb2.TransformResourceOptions(
            protect=request.protect,
            ignore_changes=request.ignoreChanges,
            aliases=request.aliases,
            retain_on_delete=request.retainOnDelete,
        )
        sent = resource_pb2.TransformRequest(
            type=request.type,
            name=request.name,
            custom=request.custom,
            parent=request.parent,
            properties=request.object,
            options=options,
        )
        urn = self.register(sent, request.transforms)
        if request.remote:
            self.construct(urn, request.name, json_format.MessageToDict(sent.properties))
        return resource_pb2.RegisterResourceResponse(urn=urn, id="42" * request.custom, object=sent.properties)

    def register(self, request, own):
        urn = urn_of(request.parent, request.type, request.name)
        self.inherited[urn] = [*own, *self.inherited.get(request.parent, [])]
        for callback in self.inherited[urn] + self.stack_wide:
            with grpc.insecure_channel(callback.target) as channel:
                call = callback_pb2.CallbackInvokeRequest(token=callback.token, request=request.SerializeToString())
                answer = callback_pb2_grpc.CallbacksStub(channel).Invoke(call, timeout=60).response
            answer = resource_pb2.TransformResponse.FromString(answer)
            if answer.HasField("properties"):
                request.properties.CopyFrom(answer.properties)
            if answer.HasField("options"):
                request.options.CopyFrom(answer.options)

        def old_urn(alias):
            spec = alias.spec
            parent = "" if spec.noParent else spec.parentUrn or request.parent
            return alias.urn or urn_of(parent, spec.type or request.type, spec.name or request.name)

        self.resources[urn] = {
            "custom": request.custom,
            "inputs": json_format.MessageToDict(request.properties),
            "protect": request.options.protect,
            "retain": request.options.retain_on_delete,
            "ignoreChanges": list(request.options.ignore_changes),
            "aliases": [old_urn(alias) for alias in request.options.aliases],
        }
        return urn

    def construct(self, parent, name, inputs):
        assert isinstance(inputs.get("files", []), list) and isinstance(inputs.get("yaml", ""), str), inputs
        patterns = inputs.get("files", [inputs["file"]] if "file" in inputs else [])
        texts = [Path(path).read_text() for pattern in patterns for path in glob.glob(str(self.folder / pattern))]
        objects = [found for text in [*texts, inputs.get("yaml", "")] for found in objects_in(text)]
        prefix = inputs.get("resourcePrefix", name)
        for found in objects + inputs.get("objs", []):
            metadata, version = found["metadata"], found["apiVersion"]
            if found["kind"] not in CLUSTER_WIDE:
                metadata.setdefault("namespace", "default")
            child = "/".join(filter(None, [metadata.get("namespace"), metadata["name"]]))
            request = resource_pb2.TransformRequest(
                type=f"kubernetes:{version if '/' in version else 'core/' + version}:{found['kind']}",
                name=f"{prefix}:{child}" if prefix else child,
                custom=True,
                parent=parent,
                properties=struct(found),
                options=resource_pb2.TransformResourceOptions(),
            )
            self.register(request, [])
