//! Holds the source to the tables of layers in `docs/architecture.md`: a module imports only those above it.

use std::fs;
use std::path::Path;

type Module = Vec<String>;

fn module(path: &str) -> Module {
    path.split(['/', ':']).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// The modules in the first column of the table under `heading`, in order.
fn table(manual: &str, heading: &str, prefix: &str) -> Vec<Module> {
    let after = manual.split_once(heading).unwrap().1.lines().skip_while(|line| !line.starts_with('|'));
    let cells = after.take_while(|line| line.starts_with('|')).map(|row| row.split('|').nth(1).unwrap());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(|name| module(&format!("{prefix}/{name}"))).collect()
}

/// The paths in the use tree or path that `text` begins with, each after `start`. Gives what follows it.
fn paths<'t>(mut text: &'t str, mut start: Module, found: &mut Vec<Module>) -> &'t str {
    loop {
        text = text.trim_start();
        if let Some(mut inside) = text.strip_prefix('{') {
            while !inside.trim_start().starts_with('}') {
                let rest = paths(inside, start.clone(), found);
                inside = rest[rest.find([',', '}']).unwrap()..].trim_start_matches(',');
            }
            return &inside.trim_start()[1..];
        }
        let (name, rest) =
            text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()));
        match name {
            "crate" => start.clear(),
            "super" => drop(start.pop()),
            "self" => {}
            _ => start.push(name.to_owned()),
        }
        let Some(more) = rest.strip_prefix("::") else {
            found.push(start);
            return rest;
        };
        text = more;
    }
}

/// What the source of `own` imports, outside its comments and its tests.
fn imports(source: &str, own: &Module) -> Vec<Module> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().split("\n#[test]").next().unwrap();
    let code = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let mut found = Vec::new();
    for (at, _) in ["crate::", "super::"].iter().flat_map(|word| code.match_indices(word)) {
        if !code[..at].ends_with(':') {
            paths(&code[at..], own.clone(), &mut found);
        }
    }
    found
}

fn sources(folder: &Path, own: &Module, found: &mut Vec<(Module, String)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = if name == "mod" { own.clone() } else { [own.clone(), module(name)].concat() };
        match path.extension() {
            _ if matches!(name, "tests" | "testing" | "lib" | "main") => {}
            None => sources(&path, &inner, found),
            Some(extension) if extension == "rs" => found.push((inner, fs::read_to_string(&path).unwrap())),
            Some(_) => {}
        }
    }
}

#[test]
fn a_module_imports_only_the_layers_above_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let mut files = Vec::new();
    sources(&root.join("src"), &Vec::new(), &mut files);

    // What `migrate` offers under its own name comes from one of its layers.
    let mut offered = Vec::new();
    for line in fs::read_to_string(root.join("src/migrate/mod.rs")).unwrap().split("pub use ").skip(1) {
        paths(line, module("migrate"), &mut offered);
    }
    let origin = |path: Module| {
        let is_it = |it: &&Module| path[0] == "migrate" && path.get(1) == it.last();
        offered.iter().find(is_it).cloned().unwrap_or(path)
    };

    let (mut faults, mut checked) = (Vec::new(), 0);
    for (layers, within) in
        [(table(&manual, "## Layers", ""), ""), (table(&manual, "### Its layers", "migrate"), "migrate")]
    {
        let rank = |path: &Module| {
            (0..layers.len()).filter(|&at| path.starts_with(&layers[at])).max_by_key(|&at| layers[at].len())
        };
        for (own, source) in files.iter().filter(|(own, _)| own.starts_with(&module(within)) && *own != module(within))
        {
            let Some(own_rank) = rank(own) else {
                faults.push(format!("{} is in no layer", own.join("::")));
                continue;
            };
            for import in imports(source, own).into_iter().filter(|path| !path.is_empty()).map(origin) {
                checked += 1;
                faults.extend(
                    (rank(&import) > Some(own_rank))
                        .then(|| format!("{} imports {}", own.join("::"), import.join("::"))),
                );
            }
        }
    }
    assert!(checked > 1000, "only {checked} imports were found");
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_engine_names_no_language() {
    let mut files = Vec::new();
    for folder in ["engine", "model"] {
        sources(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("src/migrate/program").join(folder),
            &module(folder),
            &mut files,
        );
    }
    let names_one = |source: &str| source.split("#[cfg(test)]").next().unwrap().contains("Language::");
    assert!(files.len() > 20);
    assert_eq!(
        files.iter().filter(|(_, source)| names_one(source)).map(|(own, _)| own.join("::")).collect::<Vec<_>>(),
        [""; 0]
    );
}
