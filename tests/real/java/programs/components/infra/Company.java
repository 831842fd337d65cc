package infra;

import com.pulumi.acme.inputs.CertificateSubjectArgs;
import java.util.List;

interface Company {
    List<CertificateSubjectArgs> SUBJECTS = List.of(
        CertificateSubjectArgs.builder().commonName("example.com").streets("1 High Street", "Floor 2").build());
}
