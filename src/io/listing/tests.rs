//! What needs git is in `tests/real/sources`.

use super::*;

const YAML: Wanted = Wanted { hidden: false, is_missed: |name| name.ends_with(".yaml") };

fn folder_of(files: &[(&str, &str)]) -> (tempfile::TempDir, PathBuf) {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().canonicalize().unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    (scratch, root)
}

fn listed(root: &Path) -> (Vec<String>, Vec<String>) {
    let contents = list(root, YAML);
    (
        contents.files.iter().map(|file| slashed(&file.path)).collect(),
        contents.left_out.iter().map(|one| format!("{} {:?}", one.path, one.reason)).collect(),
    )
}

#[test]
fn whatever_could_matter_is_read_or_accounted_for() {
    let (_scratch, root) = folder_of(&[
        (".gitignore", "out/\n*.log\ndraft-*\n"),
        ("crds/.gitignore", "!draft-kept.yaml\n"),
        ("crds/.cache/a.yaml", ""),
        ("crds/b.yaml", ""),
        ("crds/b/c.yaml", ""),
        ("crds/draft-kept.yaml", ""),
        ("crds/draft-old.yaml", ""),
        ("crds/env/pyvenv.cfg", ""),
        ("crds/out/d.yaml", ""),
        ("crds/run.log", ""),
    ]);
    let (files, left_out) = listed(&root.join("crds"));
    assert_eq!(files, ["b/c.yaml", "b.yaml", "draft-kept.yaml"]);
    assert_eq!(left_out, [".cache/ Hidden", "draft-old.yaml Ignored", "env/ Dependencies", "out/ Ignored"]);
}

#[test]
fn rules_above_a_repository_do_not_reach_into_it() {
    let (_scratch, root) = folder_of(&[(".gitignore", "*\n"), ("app/.git/HEAD", ""), ("app/crds/a.yaml", "")]);
    assert_eq!(listed(&root.join("app")).0, ["crds/a.yaml"]);
    assert_eq!(listed(&root.join("app/crds")).0, ["a.yaml"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_each_folder_is_listed_once() {
    let (_scratch, root) = folder_of(&[("crds/own/a.yaml", ""), ("common/b.yaml", "")]);
    for (link, target) in [
        ("crds/alias", "own"),
        ("crds/borrowed", "../common"),
        ("common/back", "../crds"),
        ("crds/up", ".."),
        ("crds/gone", "nowhere"),
        ("crds/self", "self"),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let (files, left_out) = listed(&root.join("crds"));
    assert_eq!(files, ["borrowed/b.yaml", "own/a.yaml"]);
    assert_eq!(left_out, ["gone DeadLink", "self DeadLink", "up/ LinkLoop"]);
}
