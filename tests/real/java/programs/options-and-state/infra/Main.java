package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.inputs.CertificateState;
import com.pulumi.core.Output;
import com.pulumi.resources.CustomResourceOptions;
import java.util.List;

public class Main {
    private static final String MEMORY = "limits[0].memory";

    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var subject = com.pulumi.acme.inputs.CertificateSubjectArgs.builder().commonName("example.com").build();
            new com.pulumi.acme.Certificate("web", com.pulumi.acme.CertificateArgs.builder().subjects(subject).build(),
                CustomResourceOptions.builder()
                    .ignoreChanges("dnsNames", "subjects[0].organization")
                    .replaceOnChanges(List.of("subjects[0].streets[0]"))
                    .additionalSecretOutputs("issuers")
                    .build());

            var tuned = CustomResourceOptions.builder().ignoreChanges(MEMORY, "interfaces[0].label", "zone").build();
            new com.pulumi.acme.compute.Server("db", com.pulumi.acme.compute.ServerArgs.Empty, tuned);

            var found = com.pulumi.acme.Certificate.get("found", Output.of("7001"), CertificateState.builder().subjects(subject).build(), null);
            ctx.export("name", found.subjects().applyValue(all -> all.map(list -> list.get(0).commonName()).orElse("none")));

            var none = new com.pulumi.acme.Certificate("bare");
            ctx.export("subjects", none.subjects().applyValue(all -> all.orElse(List.of()).size()));
        });
    }
}
