package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.Certificate;
import com.pulumi.acme.CertificateArgs;
import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.ServerArgs;
import com.pulumi.acme.compute.inputs.ServerNetworkArgs;
import com.pulumi.acme.inputs.CertificateSubjectArgs;
import java.util.ArrayList;
import java.util.List;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var subject = CertificateSubjectArgs.builder().commonName("a").build();
            var subjects = new ArrayList<CertificateSubjectArgs>();
            List.of(subject, subject).forEach(subjects::add);
            new Certificate("grown", CertificateArgs.builder().subjects(subjects).build()); // manual

            var network = ServerNetworkArgs.builder().vlan(7).build();
            var later = ServerArgs.builder().size("small").zone("north"); // manual
            later.network(network);
            new Server("later", later.build());

            var usual = ServerArgs.builder().size("small").zone("south").build(); // manual
            new Server("copied", ServerArgs.builder(usual).network(network).build());
        });
    }
}
