package infra;

import static com.pulumi.acme.inputs.AppSpecServiceRoutesArgs.builder;
import static java.util.stream.Collectors.toList;

import com.pulumi.Pulumi;
import com.pulumi.acme.App;
import com.pulumi.acme.AppArgs;
import com.pulumi.acme.inputs.AppSpecArgs;
import com.pulumi.acme.inputs.AppSpecServiceArgs;
import com.pulumi.acme.outputs.AppSpecService;
import com.pulumi.acme.outputs.AppSpecServiceRoutes;
import com.pulumi.core.Output;
import infra.model.Service;
import java.util.List;
import java.util.Optional;

public class Main {
    private static final List<Service> SERVICES = List.of(
        new Service("api", builder().path("/api").weight(3).build()),
        new Service("queue", null));

    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var shop = new App("shop", AppArgs.builder()
                .spec(AppSpecArgs.builder().name("shop").services(SERVICES.stream().map(Service::toArgs).collect(toList())).build())
                .build());

            var late = shop.url().applyValue(url -> builder().path(url + "/admin").build());
            new App("admin", AppArgs.builder()
                .spec(AppSpecArgs.builder().name("admin").services(AppSpecServiceArgs.builder().name("ui").routes(late).build()).build())
                .build());

            Output<List<AppSpecService>> services = shop.spec().applyValue(spec -> spec.services());
            ctx.export("paths", services.applyValue(all -> all.stream()
                .map(AppSpecService::routes)
                .flatMap(Optional::stream)
                .map(AppSpecServiceRoutes::path)
                .toList()));
            ctx.export("hidden", services.applyValue(all -> all.stream().filter(one -> one.routes().isEmpty()).map(one -> one.name()).toList()));
        });
    }
}
