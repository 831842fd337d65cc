package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.App;
import com.pulumi.acme.AppArgs;
import com.pulumi.acme.Certificate;
import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.ServerArgs;
import com.pulumi.acme.compute.Volume;
import com.pulumi.acme.compute.VolumeArgs;
import com.pulumi.acme.inputs.AppSpecArgs;
import com.pulumi.acme.inputs.AppSpecServiceArgs;
import com.pulumi.acme.inputs.AppSpecServiceRoutesArgs;
import com.pulumi.core.Output;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            serve("routed", Output.of(AppSpecServiceRoutesArgs.builder().path("/").build()));
            serve("bare", null);
            restore("given", Optional.of(7), Optional.of(true));
            restore("absent", Optional.empty(), Optional.empty());

            var certificates = Stream.of("a", "b").collect(Collectors.toMap(name -> name, name -> new Certificate(name)));
            ctx.export("issuer", certificates.get("a").issuers().applyValue(issuers -> issuers.get(0).name()));
        });
    }

    static void serve(String name, Output<AppSpecServiceRoutesArgs> routes) {
        var service = AppSpecServiceArgs.builder().name(name).routes(routes).build();
        new App(name, AppArgs.builder().spec(AppSpecArgs.builder().name(name).services(service).build()).build());
    }

    static void restore(String name, Optional<Integer> snapshot, Optional<Boolean> hidden) {
        var volume = VolumeArgs.builder().label(name);
        snapshot.ifPresent(volume::snapshotId);
        new Volume(name, volume.build());

        var server = ServerArgs.builder().size("small");
        hidden.ifPresent(server::hidden);
        server.flavour("Large");
        new Server(name, server.build());
    }
}
