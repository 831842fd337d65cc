package infra.model;

import com.pulumi.acme.inputs.AppSpecServiceArgs;
import com.pulumi.acme.inputs.AppSpecServiceRoutesArgs;
import java.util.Optional;

/** A service without a route is not reachable from outside. */
public record Service(String name, AppSpecServiceRoutesArgs route) {
    public AppSpecServiceArgs toArgs() {
        var service = AppSpecServiceArgs.builder().name(name);
        Optional.ofNullable(route).ifPresent(service::routes);
        return service.build();
    }
}
