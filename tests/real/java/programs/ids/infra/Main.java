package infra;

import com.pulumi.Pulumi;
import com.pulumi.acme.compute.ComputeFunctions;
import com.pulumi.acme.compute.Server;
import com.pulumi.acme.compute.ServerArgs;
import com.pulumi.acme.compute.Volume;
import com.pulumi.acme.compute.VolumeArgs;
import com.pulumi.acme.compute.inputs.GetImageArgs;
import com.pulumi.acme.compute.outputs.GetImageResult;

public class Main {
    private static final int GOLDEN = 4_100;

    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var image = ComputeFunctions.getImage(GetImageArgs.builder().id(GOLDEN).build());
            var web = new Server("web", ServerArgs.builder().imageId(image.applyValue(GetImageResult::id)).build());

            var data = new Volume("data", VolumeArgs.builder()
                .serverId(web.id().applyValue(Integer::parseInt))
                .snapshotId(0x10)
                .build());
            int offset = ctx.config().getInteger("offset").orElse(2);
            new Volume("sum", VolumeArgs.builder().snapshotId(GOLDEN + offset).build());
            new Volume("copy", VolumeArgs.builder().snapshotId(image.applyValue(found -> found.id())).build());
            var empty = new Volume("empty", VolumeArgs.builder().label("empty").build());

            ctx.export("next", image.applyValue(found -> found.id() + 1));
            ctx.export("golden", image.applyValue(found -> found.id().equals(GOLDEN)));
            ctx.export("padded", image.applyValue(found -> String.format("%06d", found.id())));
            ctx.export("snapshot", data.snapshotId().applyValue(id -> id.orElse(0) * 2));
            ctx.export("noSnapshot", empty.snapshotId().applyValue(id -> id.orElse(-1)));
        });
    }
}
