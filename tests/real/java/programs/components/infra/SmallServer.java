package infra;

import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.ServerArgs;
import com.pulumi.acme.compute.inputs.ServerLimitArgs;
import com.pulumi.core.Output;

class SmallServer extends Server {
    SmallServer(String name) {
        super(name, ServerArgs.builder().limits(ServerLimitArgs.builder().cpu(2).memory(512).build()).build());
    }

    Output<Integer> cpu() {
        return limits().applyValue(limits -> limits.orElseThrow().get(0).cpu());
    }
}
