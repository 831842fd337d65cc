//! No work is lost: a migration writes all its files or none, and `undo` restores their bytes.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::migrate::{NEW, OLD, migrate};
use crate::support::Sandbox;

/// Every file that the sandbox's folder holds, stray ones too.
fn files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = ignore::WalkBuilder::new(sandbox.path("")).standard_filters(false).build().flatten();
    entries
        .filter(|entry| entry.path().is_file())
        .map(|it| (it.path().to_owned(), fs::read(it.path()).unwrap()))
        .collect()
}

fn two_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.tf", OLD).write("b.tf", OLD);
    sandbox
}

fn random_file(random: &mut fastrand::Rng) -> Vec<u8> {
    const PIECES: [&str; 6] = [
        "  listener {\n    port = 1 # é\n  }\n",
        "\t/* 漢 */ listener { port = 2 }\n",
        "\n  # alone\n\n",
        "  dynamic \"listener\" {\n for_each = [1]\n content {\n protocol = <<E\n ${listener.key}\nE\n }\n }\n",
        "  health_check_note = nimbus_cluster.a.autoscaler[0].min_nodes   \n",
        "  lifecycle {}\n",
    ];
    let body: String = (0..random.usize(1..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    let text = format!("{OLD}resource \"nimbus_load_balancer\" \"b\" {{\n{body}}}{}", ["", "\n"][random.usize(..2)]);
    let text = if random.bool() { text.replace('\n', "\r\n") } else { text };
    let marked = format!("\u{feff}{text}");
    match random.u8(..4) {
        0 => text.into_bytes(),
        1 => marked.into_bytes(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

#[test]
fn migrating_any_project_settles_in_one_run_and_undo_restores_every_byte() {
    for seed in 0..12 {
        let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(seed));
        for number in 0..random.usize(4..16) {
            sandbox.write(&format!("m{}/{number}.tf", random.u8(..3)), random_file(&mut random));
        }
        let before = files(&sandbox);
        migrate(&sandbox, &["--write"]).exits(0);
        let after = files(&sandbox);
        let changed_alike = |(path, old): (_, &Vec<u8>)| after[path] != *old && after[path][..3] == old[..3];
        assert!(after.len() == before.len() && before.iter().all(changed_alike), "seed {seed}");
        migrate(&sandbox, &["--write"]).exits(0);
        assert_eq!(files(&sandbox), after, "seed {seed}");
        sandbox.run(&["undo"]).exits(0);
        assert_eq!(files(&sandbox), before, "seed {seed}");
    }
}

#[test]
fn each_undo_goes_one_migration_further_back() {
    let sandbox = two_files();
    migrate(&sandbox, &["--write", "--exclude", "b.tf"]).exits(0);
    migrate(&sandbox, &["--write"]).exits(0);
    sandbox.run(&["undo", "."]).exits(0);
    assert_eq!([sandbox.read("a.tf"), sandbox.read("b.tf")], [NEW, OLD]);
    sandbox.run(&["undo", "."]).exits(0);
    assert_eq!(sandbox.read("a.tf"), OLD);
    assert!(sandbox.run(&["undo"]).exits(2).err.contains("no migration to undo"));
}

#[test]
fn undo_does_not_overwrite_later_edits() {
    let sandbox = two_files();
    migrate(&sandbox, &["--write"]).exits(0);
    sandbox.write("b.tf", "mine");
    assert!(sandbox.run(&["undo"]).exits(2).err.contains("changed since the migration: b.tf"));
    assert_eq!([sandbox.read("a.tf"), sandbox.read("b.tf")], [NEW, "mine"]);
    let told = sandbox.run(&["undo", "--keep-edited"]).exits(0).out;
    assert_eq!([sandbox.read("a.tf"), sandbox.read("b.tf")], [OLD, "mine"]);
    let (_, copy) = told.lines().find_map(|line| line.split_once("its original is in ")).unwrap();
    assert_eq!(fs::read_to_string(copy).unwrap(), OLD);
}

#[test]
fn a_read_only_file_stops_every_write() {
    let sandbox = two_files();
    let mut permissions = fs::metadata(sandbox.path("b.tf")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("b.tf"), permissions).unwrap();
    let before = files(&sandbox);
    assert!(migrate(&sandbox, &["--write"]).exits(2).err.contains("b.tf: is read-only"));
    assert_eq!(files(&sandbox), before);
    sandbox.run(&["undo"]).exits(2);
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::migrate::arguments;
    use crate::support::{Run, repo};

    fn undo_from_journal(journal: impl Fn(String) -> Vec<u8>) -> (Sandbox, Run) {
        let sandbox = Sandbox::new();
        let (store, folder) =
            (sandbox.home().join(".local/state/schemaview/undo"), sandbox.path("").canonicalize().unwrap());
        let frozen = fs::read_to_string(repo("tests/data/undo-journal-1.jsonl")).unwrap();
        fs::create_dir_all(&store).unwrap();
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        packed.write_all(&journal(frozen.replace("/project", folder.to_str().unwrap()))).unwrap();
        fs::write(store.join("00000001.jsonl.gz"), packed.finish().unwrap()).unwrap();
        let run = sandbox.write("main.tf", "new\n").run(&["undo"]);
        (sandbox, run)
    }

    #[test]
    fn a_journal_of_format_1_is_read() {
        let (sandbox, run) = undo_from_journal(String::into_bytes);
        run.exits(0);
        assert_eq!(sandbox.read("main.tf"), "\u{feff}old\r\n");
    }

    #[test]
    fn a_journal_that_is_newer_or_damaged_restores_nothing() {
        let (_, newer) = undo_from_journal(|text| text.replace("\"format_version\":1", "\"format_version\":2").into());
        assert!(newer.exits(2).err.contains("has format 2"));
        let (sandbox, cut) = undo_from_journal(|text| text[..text.len() - 9].into());
        assert!(cut.exits(2).err.contains("is damaged"));
        assert_eq!(sandbox.read("main.tf"), "new\n");
    }

    #[test]
    fn modes_and_links_stay_and_nothing_outside_is_written() {
        let (sandbox, outside) = (two_files(), Sandbox::new());
        outside.write("main.tf", OLD);
        fs::set_permissions(sandbox.path("a.tf"), fs::Permissions::from_mode(0o751)).unwrap();
        symlink("a.tf", sandbox.path("0-link.tf")).unwrap();
        symlink(outside.path("main.tf"), sandbox.path("out.tf")).unwrap();
        symlink(outside.path(""), sandbox.path("folder")).unwrap();
        outside.write("other.tf", OLD);
        let report = migrate(&sandbox, &["--write"]).exits(1).out;
        assert!(report.contains("out.tf:2: manual") && report.contains("folder/other.tf:2: manual"), "{report}");
        assert_eq!([sandbox.read("0-link.tf"), outside.read("main.tf")], [NEW, OLD]);
        sandbox.run(&["undo"]).exits(0);
        assert!(sandbox.path("0-link.tf").is_symlink());
        assert_eq!(fs::metadata(sandbox.path("a.tf")).unwrap().permissions().mode() & 0o777, 0o751);
    }

    #[test]
    fn extended_attributes_stay() {
        let sandbox = two_files();
        xattr::set(sandbox.path("a.tf"), "user.colour", b"green").unwrap();
        let colour = || xattr::get(sandbox.path("a.tf"), "user.colour").unwrap().unwrap();
        migrate(&sandbox, &["--write"]).exits(0);
        assert_eq!((sandbox.read("a.tf").as_str(), colour().as_slice()), (NEW, &b"green"[..]));
        sandbox.run(&["undo"]).exits(0);
        sandbox.run(&["snapshot", &repo("samples/crds"), "--out", "a.tf"]).exits(0);
        assert_eq!(colour(), b"green");
    }

    /// Migrates with room for small files only. Going past it fails the write, or with `kills` ends the process.
    fn migrate_with_little_room(sandbox: &Sandbox, blocks: u32, kills: bool) -> Run {
        let script =
            format!("{} ulimit -c 0; ulimit -f {blocks}; exec \"$@\"", if kills { "" } else { "trap '' XFSZ;" });
        Run::of(
            sandbox
                .program("sh")
                .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_schemaview")])
                .args(arguments(&["--write"])),
        )
    }

    /// The second file packs into the journal, and is too large to be written itself.
    fn with_a_large_file() -> Sandbox {
        let sandbox = two_files();
        sandbox.write("b.tf", format!("{OLD}{}", "# padding\n".repeat(20_000)));
        sandbox
    }

    #[test]
    fn a_disk_that_fills_up_changes_no_file() {
        for (blocks, culprit) in [(0, "cannot keep the undo journal"), (100, "b.tf: cannot be written")] {
            let sandbox = with_a_large_file();
            let before = files(&sandbox);
            let run = migrate_with_little_room(&sandbox, blocks, false).exits(2);
            assert!(run.err.contains(culprit), "{}", run.err);
            assert_eq!(files(&sandbox), before);
        }
    }

    #[test]
    fn undo_clears_up_after_a_process_that_died_inside_a_file() {
        let sandbox = with_a_large_file();
        let before = files(&sandbox);
        assert_eq!(migrate_with_little_room(&sandbox, 100, true).code, None);
        assert!(files(&sandbox).len() > before.len());
        sandbox.run(&["undo"]).exits(0);
        assert_eq!(files(&sandbox), before);
    }

    #[test]
    fn undo_restores_after_a_kill_among_the_files() {
        let sandbox = Sandbox::new();
        for number in 0..300 {
            sandbox.write(&format!("{number:03}.tf"), OLD);
        }
        let before = files(&sandbox);
        let mut child =
            sandbox.command(&[]).args(arguments(&["--write"])).stdout(std::process::Stdio::null()).spawn().unwrap();
        while sandbox.read("000.tf") == OLD && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(sandbox.read("000.tf"), NEW);
        sandbox.run(&["undo"]).exits(0);
        assert_eq!(files(&sandbox), before);
    }
}
