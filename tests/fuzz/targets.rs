//! One binary for every target, so that the crate is linked once. `$TARGET` chooses.
#![no_main]

use std::sync::LazyLock;

use schemaview::fuzz;

static TARGET: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("TARGET").as_deref() {
    Ok("readers") => fuzz::readers,
    Ok("selector") => fuzz::selector,
    Ok("cel") => fuzz::cel,
    Ok("rewriters") => |input| drop(fuzz::rewriters(input)),
    _ => panic!("set TARGET to readers, selector, cel or rewriters"),
});

libfuzzer_sys::fuzz_target!(|text: &str| TARGET(text));
