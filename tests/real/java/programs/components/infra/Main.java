package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.outputs.ServerBackups;
import java.util.Map;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var site = new Site("shop");
            var spare = new SmallServer("bare-spare");
            ctx.export("issuer", site.issuer());
            ctx.export("cpu", site.server.cpu());
            for (Map.Entry<String, ? extends Server> entry : Map.of("shop", site.server, "spare", spare).entrySet()) {
                ctx.export(entry.getKey(), entry.getValue().backups().applyValue(Main::describe));
            }
            ctx.export("enabled", spare.backups().applyValue(ServerBackups::enabled));
        });
    }

    private static String describe(ServerBackups backups) {
        return backups.schedule().map(when -> when.day() + " at " + when.hour().orElse(0)).orElse("never");
    }
}
