package com.pulumi;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.reflect.TypeToken;
import com.pulumi.core.Output;
import com.pulumi.resources.CustomResourceOptions;
import com.pulumi.resources.ResourceOptions;
import com.pulumi.resources.ResourceTransformation;
import com.pulumi.test.Mocks;
import com.pulumi.test.PulumiTest;
import com.pulumi.test.TestOptions;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.tools.ToolProvider;

/** Runner ANSWERS SEEN FOLDER...: compiles each program, runs its class `infra.Main`, and writes what it did to SEEN. */
public final class Runner implements Mocks {
    private static final Gson JSON = new GsonBuilder().serializeNulls().create();
    private static Map<String, List<Map<String, Object>>> answers;
    private static Map<String, Object> seen;

    private final List<Map<String, Object>> uses = new CopyOnWriteArrayList<>();
    private final Map<String, ResourceOptions> options = new ConcurrentHashMap<>();

    public static void main(String[] arguments) throws Exception {
        var type = new TypeToken<Map<String, List<Map<String, Object>>>>() {}.getType();
        answers = JSON.fromJson(Files.readString(Path.of(arguments[0])), type);
        var report = Path.of(arguments[1]);
        var all = new ArrayList<Map<String, Object>>();
        for (var folder : List.of(arguments).subList(2, arguments.length)) {
            all.add(observe(Path.of(folder), Files.createTempDirectory(report.getParent(), "classes")));
        }
        Files.writeString(report, JSON.toJson(all));
        System.exit(0);
    }

    private static Map<String, Object> observe(Path folder, Path classes) throws Exception {
        var words = new ArrayList<>(List.of("-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", classes.toString()));
        try (var files = Files.walk(folder)) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(words::add);
        }
        var errors = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, null, errors, words.toArray(String[]::new)) != 0) {
            return Map.of("error", errors.toString().replace(folder + "/", ""));
        }
        seen = Map.of("error", "it does not call Pulumi.run");
        try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            loader.loadClass("infra.Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            return seen;
        } catch (Throwable thrown) {
            while (thrown.getCause() != null) thrown = thrown.getCause();
            return Map.of("error", thrown.toString());
        } finally {
            PulumiTest.cleanup();
        }
    }

    static void underMocks(Consumer<Context> stack) {
        var mocks = new Runner();
        ResourceTransformation watch = given -> {
            mocks.options.put(given.resource().pulumiResourceName(), given.options());
            return Optional.empty();
        };
        var options = TestOptions.builder().resourceTransformations(List.of(watch)).build();
        var result = PulumiTest.withMocks(mocks).withOptions(options).runTest(stack).throwOnError();
        var exports = new HashMap<String, Object>();
        result.outputs().forEach((name, output) -> exports.put(name, plain(output)));
        mocks.uses.stream().filter(use -> use.containsKey("name")).forEach(mocks::addOptions);
        seen = Map.of("uses", mocks.uses, "exports", exports);
    }

    private static Object plain(Object value) {
        if (value instanceof Output<?> output) return plain(PulumiTest.extractValue(output));
        if (value instanceof Optional<?> optional) return plain(optional.orElse(null));
        if (value instanceof List<?> list) return list.stream().map(Runner::plain).toList();
        return value;
    }

    private void addOptions(Map<String, Object> use) {
        var given = options.get((String) use.get("name"));
        var secret = given instanceof CustomResourceOptions custom ? custom.getAdditionalSecretOutputs() : List.of();
        use.put("paths", Map.of("ignore", given.getIgnoreChanges(), "replace", given.getReplaceOnChanges(), "secret", secret));
        use.put("protect", given.isProtect());
        var aliases = given.getAliases().stream().map(PulumiTest::extractValue);
        use.put("aliases", aliases.map(alias -> plain(alias.getType().or(alias::getName))).sorted().toList());
    }

    private static Map<String, Object> answer(String token, String asked) {
        var both = answers.getOrDefault(token, List.of(Map.of(), Map.of()));
        return new HashMap<>(both.get(asked.contains("bare") ? 1 : 0));
    }

    @Override
    public CompletableFuture<ResourceResult> newResourceAsync(ResourceArgs given) {
        var inputs = new HashMap<>(given.inputs);
        // A provider gets its objects and lists as JSON text.
        if (given.type.startsWith("pulumi:providers:")) {
            inputs.replaceAll((key, value) -> value.toString().matches("(?s)[\\[{].*") ? JSON.fromJson(value.toString(), Object.class) : value);
        }
        uses.add(new HashMap<>(Map.of("token", given.type, "name", given.name, "inputs", inputs)));
        var state = answer(given.type, given.name);
        state.putAll(given.inputs);
        return CompletableFuture.completedFuture(ResourceResult.of(Optional.of("7001"), state));
    }

    @Override
    public CompletableFuture<Map<String, Object>> callAsync(CallArgs given) {
        uses.add(Map.of("token", given.token, "inputs", given.args));
        return CompletableFuture.completedFuture(answer(given.token, given.args.toString()));
    }
}
