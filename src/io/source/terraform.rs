//! `terraform:DIR`: the providers of an initialised folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde_json::{Map, json};

use super::Input;
use super::program::Program;
use crate::error::{Error, Result};
use crate::io::files;

pub(super) const LOCK_FILE: &str = ".terraform.lock.hcl";
pub(super) const DATA_VARIABLE: &str = "TF_DATA_DIR";
pub(super) const SCHEMA: [&str; 3] = ["providers", "schema", "-json"];

pub(super) fn input(source: &str, folder: &str) -> Result<Input> {
    let folder = Path::new(if folder.is_empty() { "." } else { folder });
    if !folder.is_dir() {
        return Err(Error::new("no such folder")
            .in_file(source)
            .hint("Name a folder in which `terraform init` has run."));
    }
    // The two install providers under different addresses, so ask the one that wrote the lock file.
    let lock = files::read_text(&folder.join(LOCK_FILE)).unwrap_or_default();
    let hint = "Run `terraform init` or `tofu init` in that folder first; `-backend=false` is enough.";
    let program = Program { source, package: "terraform or tofu", hint };
    for name in if lock.contains("\"tofu init\"") { ["tofu", "terraform"] } else { ["terraform", "tofu"] } {
        let dump = match program.output_if_installed(&mut command(name, folder, &SCHEMA), Vec::new()) {
            Ok(None) => continue,
            Ok(Some(dump)) => dump,
            Err(_) if !lock.is_empty() && data_folder(folder).is_dir() => {
                without_backend(&program, name, folder, &lock)?
            }
            Err(error) => return Err(error),
        };
        return Ok(Input::given(source.to_owned(), dump, true));
    }
    Err(program.missing())
}

pub(super) fn command(name: &str, folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(name);
    command.current_dir(folder).args(arguments).arg("-no-color").env("CHECKPOINT_DISABLE", "1");
    command
}

fn data_folder(folder: &Path) -> PathBuf {
    folder.join(std::env::var_os(DATA_VARIABLE).filter(|it| !it.is_empty()).unwrap_or(".terraform".into()))
}

/// `providers schema` opens the state, which needs a backend and its credentials. So the providers that the folder has
/// installed are asked from a scratch configuration, which has no backend.
fn without_backend(program: &Program<'_>, name: &str, folder: &Path, lock: &str) -> Result<Vec<u8>> {
    let failure = |error| files::failure("the folder for temporary files", &error);
    let scratch = tempfile::tempdir().map_err(failure)?;
    let installed = std::path::absolute(data_folder(folder)).map_err(failure)?;
    let data = scratch.path().join(".terraform");
    fs::create_dir_all(data.join("modules")).map_err(failure)?;
    if let Ok(modules) = fs::read(installed.join("modules/modules.json")) {
        fs::write(data.join("modules/modules.json"), modules).map_err(failure)?;
    }
    // This downloads nothing, and writes only to the scratch folder. It fails if the configuration has outgrown the
    // lock file, where the schema would be that of a version which the folder no longer wants.
    let mut init =
        command(name, folder, &["init", "-backend=false", "-get=false", "-input=false", "-lockfile=readonly"]);
    init.arg(format!("-plugin-dir={}", installed.join("providers").display()));
    program.output(init.env(DATA_VARIABLE, &data).env_remove("TF_CLI_ARGS_init"))?;

    let locked = Regex::new(r#"(?m)^\s*provider\s+"([^"]+)""#).map_err(Error::new)?;
    let required: Map<_, _> = (locked.captures_iter(lock).enumerate())
        .map(|(number, found)| (format!("p{number}"), json!({"source": &found[1]})))
        .collect();
    let configuration = json!({"terraform": {"required_providers": required}});
    fs::write(scratch.path().join("main.tf.json"), configuration.to_string()).map_err(failure)?;
    fs::write(scratch.path().join(LOCK_FILE), lock).map_err(failure)?;
    let mut schema = command(name, scratch.path(), &SCHEMA);
    program.output(schema.env(DATA_VARIABLE, &data).env_remove("TF_WORKSPACE"))
}
