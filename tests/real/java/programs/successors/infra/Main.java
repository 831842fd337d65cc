package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.AcmeFunctions;
import com.pulumi.acme.Pager;
import com.pulumi.acme.PagerArgs;
import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.ServerArgs;
import com.pulumi.acme.compute.inputs.ServerNetworkArgs;
import com.pulumi.acme.inputs.GetPagerArgs;
import com.pulumi.core.Alias;
import com.pulumi.core.Output;
import com.pulumi.resources.CustomResourceOptions;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            boolean secret = ctx.config().getBoolean("secret").orElse(true);
            var web = new Server("web", ServerArgs.builder()
                .zone("north") // close to the users
                .hidden(false)
                .flavour("Small")
                .legacy(true)
                .enableLogs(true)
                .build());
            new Server("db", ServerArgs.builder()
                .network(ServerNetworkArgs.builder().vlan(7).build())
                .zone("south")
                .hidden(secret || args.length > 0)
                .build());
            new Server("cache", ServerArgs.builder().hidden(Output.of(secret)).build());

            Pager day = new Pager("day", PagerArgs.builder().number("112").build());
            new Pager("night", PagerArgs.builder().urgent(true).build(), CustomResourceOptions.builder().protect(true).build());
            new Pager("renamed", PagerArgs.Empty, CustomResourceOptions.builder().aliases(Alias.builder().name("first").build()).build());
            new Pager("plain");

            ctx.export("status", day.status());
            ctx.export("logs", web.enableLogs());
            ctx.export("found", AcmeFunctions.getPager(GetPagerArgs.builder().number("112").build()).applyValue(found -> found.status()));
        });
    }
}
