package infra;

import com.pulumi.acme.Certificate;
import com.pulumi.acme.CertificateArgs;
import com.pulumi.core.Output;
import com.pulumi.resources.ComponentResource;
import com.pulumi.resources.ComponentResourceOptions;
import com.pulumi.resources.CustomResourceOptions;

final class Site extends ComponentResource {
    final SmallServer server;
    private final Certificate certificate;

    Site(String name) {
        super("infra:index:Site", name, ComponentResourceOptions.Empty);
        this.server = new SmallServer(name + "-server");
        certificate = new Certificate(name + "-certificate",
            CertificateArgs.builder().subjects(Company.SUBJECTS).build(),
            CustomResourceOptions.builder().parent(this).build());
    }

    Output<String> issuer() {
        return certificate.issuers().applyValue(issuers -> issuers.get(0).name());
    }
}
