"""A Pulumi provider whose resources are only their inputs. A change of any input replaces the resource."""

from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf.empty_pb2 import Empty
from pulumi.runtime import proto


class Provider(proto.ResourceProviderServicer):
    def GetPluginInfo(self, request, context):
        return proto.PluginInfo()

    def Configure(self, request, context):
        return proto.ConfigureResponse()

    def Check(self, request, context):
        return proto.CheckResponse(inputs=request.news)

    def Diff(self, request, context):
        olds, news = dict(request.olds), dict(request.news)
        changed = [key for key in olds.keys() | news.keys() if olds.get(key) != news.get(key)]
        verdict = proto.DiffResponse.DIFF_SOME if changed else proto.DiffResponse.DIFF_NONE
        return proto.DiffResponse(changes=verdict, replaces=changed)

    def Create(self, request, context):
        return proto.CreateResponse(id=request.urn.rsplit("::", 1)[1], properties=request.properties)

    def Delete(self, request, context):
        return Empty()


server = grpc.server(ThreadPoolExecutor(2))
proto.add_ResourceProviderServicer_to_server(Provider(), server)
port = server.add_insecure_port("127.0.0.1:0")
server.start()
print(port, flush=True)
server.wait_for_termination()
