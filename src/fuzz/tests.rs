/// The files in `tests/fuzz/seeds/TARGET`: starting points, and inputs that once went wrong.
fn seeds(target: &str) -> Vec<String> {
    let folder = std::fs::read_dir(format!("{}/tests/fuzz/seeds/{target}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let texts: Vec<_> = folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(!texts.is_empty());
    texts
}

#[test]
fn the_seeds_of_the_readers_hold() {
    seeds("readers").iter().for_each(|seed| super::readers(seed));
}

#[test]
fn the_seeds_of_the_selector_hold() {
    seeds("selector").concat().lines().for_each(super::selector);
}

#[test]
fn the_seeds_of_cel_hold() {
    seeds("cel").concat().lines().for_each(super::cel);
}

#[test]
fn the_seeds_of_the_rewriters_hold() {
    for seed in seeds("rewriters") {
        assert!(super::rewriters(&seed).is_some(), "nothing is rewritten in\n{seed}");
    }
}
