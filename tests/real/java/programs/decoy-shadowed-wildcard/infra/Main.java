package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.*;
import com.pulumi.acme.compute.*;
import com.pulumi.core.Output;
import java.util.List;

public class Main {
    /** Hides the SDK's class, as Certificate in this package does. */
    record Pager(String zone, boolean hidden) {}

    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            new Server("web", ServerArgs.builder().size("subjects[0].organization").build());
            // new Server("old", ServerArgs.builder().zone("north").build());
            var diploma = new Certificate(List.of("Latin", "Greek"));
            ctx.export("first", Output.of(diploma.subjects().get(0)));
            ctx.export("zone", Output.of(new Pager("north", true).zone()));
            ctx.export("help", Output.of("""
                ServerArgs.builder().hidden(true)
                """));
        });
    }
}
