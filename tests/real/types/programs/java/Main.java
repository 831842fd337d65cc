import com.google.gson.Gson;
import com.pulumi.core.Output;
import com.pulumi.core.internal.Internal;
import com.pulumi.crds.freight.v1.Depot;
import com.pulumi.crds.freight.v1.DepotArgs;
import com.pulumi.crds.freight.v1.inputs.DepotSpecArgs;
import com.pulumi.crds.post_office.v1.Parcel;
import com.pulumi.crds.post_office.v1.ParcelArgs;
import com.pulumi.crds.post_office.v1.ParcelPatch;
import com.pulumi.crds.post_office.v1.ParcelPatchArgs;
import com.pulumi.crds.post_office.v1.enums.ParcelSpecRetryPolicy;
import com.pulumi.crds.post_office.v1.inputs.ParcelSpecArgs;
import com.pulumi.crds.post_office.v1.inputs.ParcelSpecPatchArgs;
import com.pulumi.crds.post_office.v1.inputs.ParcelSpecStopsArgs;
import com.pulumi.inn.InnFunctions;
import com.pulumi.inn.Room;
import com.pulumi.inn.inputs.CountArgs;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaPatchArgs;
import com.pulumi.test.Mocks;
import com.pulumi.test.PulumiTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Prints what the engine is sent, and what the program reads back. */
public class Main {
    static Output<Integer> onlyCompiled(Room room) {
        DepotSpecArgs.builder().bytes(1).bytes(Output.of(1)).owners(1, 2).doors(1).port(80).build();
        return room.import_();
    }

    public static void main(String[] arguments) {
        Map<String, Object> sent = new ConcurrentHashMap<>();
        Map<String, Object> seen = new HashMap<>(Map.of("sent", sent));
        Mocks mocks = new Mocks() {
            public CompletableFuture<ResourceResult> newResourceAsync(ResourceArgs args) {
                sent.put(args.name, Map.of("token", args.type, "inputs", args.inputs));
                Map<String, Object> state = new HashMap<>(args.inputs);
                state.put("status", Map.of("trackingCode", "T1"));
                return CompletableFuture.completedFuture(ResourceResult.of(Optional.of("1"), state));
            }

            public CompletableFuture<Map<String, Object>> callAsync(CallArgs call) {
                String text = "" + call.args.get("left") + call.args.get("right");
                return CompletableFuture.completedFuture(call.args.isEmpty() ? Map.of("value", 3) : Map.of("text", text));
            }
        };
        PulumiTest.withMocks(mocks).runTest(context -> {
            ParcelSpecArgs spec = ParcelSpecArgs.builder()
                .secretName(Output.of("address"))
                .retryPolicy(ParcelSpecRetryPolicy.Never)
                .class_("second")
                .homeURL("home")
                .dock(7)
                .payload(List.of(Map.of("as_given", "x")))
                .labelsByTown(Map.of("some_town", "north"))
                .stops(ParcelSpecStopsArgs.builder().townName("Ely").build())
                .engine(Map.of("maxThreads", 2, "undeclared_key", true))
                .build();
            ObjectMetaArgs metadata = ObjectMetaArgs.builder().name("first").build();
            Parcel parcel = new Parcel("first", ParcelArgs.builder().metadata(metadata).spec(spec).build());
            Output<String> secretName = parcel.spec().applyValue(read -> read.secretName());
            Output<String> town = parcel.spec().applyValue(read -> read.stops().get(0).townName());
            Output<String> code = parcel.status().applyValue(read -> read.trackingCode().orElse(""));
            ParcelPatch patch = new ParcelPatch("patch", ParcelPatchArgs.builder()
                .metadata(ObjectMetaPatchArgs.builder().name("first").build())
                .spec(ParcelSpecPatchArgs.builder().locker(4).build())
                .build());
            Depot depot = new Depot("depot", DepotArgs.builder().spec(DepotSpecArgs.builder().bytes(5_000_000_000L).build()).build());
            Output<Integer> locker = patch.spec().applyValue(read -> read.locker().get());
            Output<Double> bytes = depot.spec().applyValue(read -> read.bytes().get());
            Output<String> joined = InnFunctions.join("b", "a").applyValue(read -> read.text());
            Output<Integer> count = InnFunctions.count(CountArgs.Empty);
            seen.put("read", Stream.of(secretName, town, code, locker, bytes, joined, count).map(PulumiTest::extractValue).toArray());
            seen.put("depends", Internal.of(secretName).getResources().join().contains(parcel));
        }).throwOnError();
        System.out.println(new Gson().toJson(seen));
        System.exit(0);
    }
}
