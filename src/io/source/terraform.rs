//! `terraform:DIR`: the providers of an initialised folder.

use std::path::Path;
use std::process::Command;

use super::Input;
use super::program::Program;
use crate::error::{Error, Result};
use crate::io::files;

pub(super) fn input(source: &str, folder: &str) -> Result<Input> {
    let folder = Path::new(if folder.is_empty() { "." } else { folder });
    if !folder.is_dir() {
        return Err(Error::new("no such folder")
            .in_file(source)
            .hint("Name a folder in which `terraform init` has run."));
    }
    // The two install providers under different addresses, so ask the one that wrote the lock file.
    let by_tofu =
        files::read_text(&folder.join(".terraform.lock.hcl")).is_ok_and(|lock| lock.contains("\"tofu init\""));
    let hint = "Run `terraform init` or `tofu init` in that folder first.";
    let program = Program { source, package: "terraform or tofu", hint };
    for name in if by_tofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] } {
        let mut command = Command::new(name);
        command.current_dir(folder).args(["providers", "schema", "-json", "-no-color"]).env("CHECKPOINT_DISABLE", "1");
        if let Some(dump) = program.output_if_installed(&mut command, Vec::new())? {
            return Ok(Input::given(source.to_owned(), dump, true));
        }
    }
    Err(program.missing())
}
