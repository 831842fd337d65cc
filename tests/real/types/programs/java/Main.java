import com.google.gson.Gson;
import com.pulumi.core.Output;
import com.pulumi.core.internal.Internal;
import com.pulumi.crds.post_office.v1.Parcel;
import com.pulumi.crds.post_office.v1.ParcelArgs;
import com.pulumi.crds.post_office.v1.enums.ParcelSpecRetryPolicy;
import com.pulumi.crds.post_office.v1.inputs.ParcelSpecArgs;
import com.pulumi.crds.post_office.v1.inputs.ParcelSpecStopsArgs;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;
import com.pulumi.test.Mocks;
import com.pulumi.test.PulumiTest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Prints what the engine is sent, and what the program reads back. */
public class Main {
    public static void main(String[] arguments) {
        Map<String, Object> seen = new HashMap<>();
        Mocks mocks = args -> {
            seen.put("token", args.type);
            seen.put("inputs", args.inputs);
            Map<String, Object> state = new HashMap<>(args.inputs);
            state.put("status", Map.of("trackingCode", "T1"));
            return CompletableFuture.completedFuture(Mocks.ResourceResult.of(Optional.of("1"), state));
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
            seen.put("read", PulumiTest.extractValue(Output.all(secretName, town, code)));
            seen.put("depends", Internal.of(secretName).getResources().join().contains(parcel));
        }).throwOnError();
        System.out.println(new Gson().toJson(seen));
        System.exit(0);
    }
}
