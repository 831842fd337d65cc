package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.Certificate;
import com.pulumi.acme.CertificateArgs;
import com.pulumi.acme.inputs.CertificateSubjectArgs;
import java.util.ArrayList;
import java.util.List;

public class Main {
    static CertificateSubjectArgs subject(String name) {
        return CertificateSubjectArgs.builder().commonName(name).build();
    }

    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var names = List.of(ctx.config().get("names").orElse("a,b").split(","));
            new Certificate("mapped", CertificateArgs.builder().subjects(names.stream().map(Main::subject).toList()).build()); // manual

            var looped = new ArrayList<CertificateSubjectArgs>();
            for (var name : names) {
                looped.add(subject(name));
            }
            new Certificate("looped", CertificateArgs.builder().subjects(looped).build()); // manual

            var array = new CertificateSubjectArgs[] {subject("a"), subject("b")};
            new Certificate("array", CertificateArgs.builder().subjects(array).build()); // manual

            var grown = new ArrayList<>(List.of(subject("a")));
            grown.addAll(List.of(subject("b")));
            new Certificate("grown", CertificateArgs.builder().subjects(grown).build()); // manual

            new Certificate("single", CertificateArgs.builder().subjects(subject("a")).build());
        });
    }
}
