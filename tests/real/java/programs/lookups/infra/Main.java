package infra;

import static com.pulumi.acme.compute.ComputeFunctions.getImage;

import com.pulumi.Pulumi;
import com.pulumi.acme.compute.ComputeFunctions;
import com.pulumi.acme.compute.inputs.GetImageArgs;
import com.pulumi.acme.compute.inputs.GetImageFilter;
import com.pulumi.acme.compute.inputs.GetImageFilterArgs;
import com.pulumi.acme.compute.inputs.GetImagePlainArgs;
import com.pulumi.acme.compute.outputs.GetImageDisk;
import com.pulumi.acme.compute.outputs.GetImageResult;
import com.pulumi.core.Output;

public class Main {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            Output<GetImageResult> image = getImage(GetImageArgs.builder()
                .filters(GetImageFilterArgs.builder().name("label").values("debian", "ubuntu").build())
                .build());
            var plain = ComputeFunctions.getImagePlain(GetImagePlainArgs.builder()
                .filters(GetImageFilter.builder().name("bare").build())
                .build());

            ctx.export("format", image.applyValue(GetImageResult::disks).applyValue(disks -> disks.get(0).format()));
            ctx.export("total", image.applyValue(found -> found.disks().stream().mapToInt(GetImageDisk::size).sum()));
            ctx.export("day", Output.format("on %s", image.applyValue(found -> found.window().day())));
            ctx.export("note", image.applyValue(Main::notes));
            ctx.export("noNote", Output.of(plain.thenApply(Main::notes)));
            ctx.export("count", Output.of(plain).applyValue(found -> found.notes().size()));
            ctx.export("both", Output.tuple(image, Output.of(plain))
                .applyValue(both -> both.t1.disks().get(0).size() + both.t2.disks().get(0).size()));
        });
    }

    static String notes(GetImageResult image) {
        if (image.notes().isEmpty()) {
            return "none";
        }
        var text = new StringBuilder();
        for (var note : image.notes()) {
            text.append(note.text());
        }
        return text.toString();
    }
}
