package com.pulumi;

import java.util.function.Consumer;

/** Comes before the core library's entry point on the class path, so that a program runs under the mocks as it is. */
public interface Pulumi {
    static void run(Consumer<Context> stack) {
        Runner.underMocks(stack);
    }
}
