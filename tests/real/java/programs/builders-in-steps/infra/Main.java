package infra;

import com.pulumi.Context;
import com.pulumi.Pulumi;
import com.pulumi.acme.*;
import com.pulumi.acme.compute.*;
import com.pulumi.acme.compute.inputs.*;
import com.pulumi.acme.inputs.*;
import com.pulumi.core.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(Main::stack);
    }

    static void stack(Context ctx) {
        boolean large = ctx.config().getBoolean("large").orElse(false);

        ServerArgs.Builder web = ServerArgs.builder().size("m");
        if (!large) {
            web.limits(ServerLimitArgs.builder().cpu(1).build()); // enough for a preview
        }
        web = web.interfaces(Collections.singletonList(ServerInterfaceArgs.builder().label("eth0").public_(true).build()));
        var webArgs = web.build();
        new Server("web", webArgs);
        new Server("twin", ServerArgs.builder(webArgs).size("l").build());

        new Server("db", new ServerArgs.Builder()
            .limits(large ? List.of(ServerLimitArgs.builder().cpu(16).build()) : List.of())
            .interfaces(Arrays.asList(ServerInterfaceArgs.builder().label("eth1").build()))
            .build());

        List<CertificateSubjectArgs> subjects = new ArrayList<>();
        if (large) {
            subjects.add(CertificateSubjectArgs.builder().commonName("large.example.com").build());
        }
        new Certificate("maybe", CertificateArgs.builder().subjects(subjects).build());

        var later = Output.of("later.example.com")
            .applyValue(name -> List.of(CertificateSubjectArgs.builder().commonName(name).build()));
        new Certificate("later", CertificateArgs.builder().dnsNames("a.example.com", "b.example.com").subjects(later).build());

        new Provider("staging", ProviderArgs.builder()
            .region("north")
            .endpoints(
                // Not the public one.
                ProviderEndpointArgs.builder().url("https://staging.example.com").build())
            .build());
    }
}
