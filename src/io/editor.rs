//! Opening the user's editor at a line.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::platform;

/// Runs `$VISUAL` or `$EDITOR` and waits for it. The error is a sentence for the status line.
pub fn open(file: &Path, line: usize) -> Result<(), String> {
    let setting = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.trim().is_empty()))
        .unwrap_or_else(|| platform::DEFAULT_EDITOR.to_owned());
    let words = if Path::new(&setting).is_file() { Some(vec![setting.clone()]) } else { shlex::split(&setting) };
    let Some((program, options)) = words.as_deref().and_then(<[String]>::split_first) else {
        return Err(format!("Cannot read the editor command `{setting}`; check the quotes in EDITOR"));
    };
    // An absolute path cannot be taken for an option.
    let file = std::path::absolute(file).map_err(|error| format!("Cannot find {}: {error}", file.display()))?;
    let status = Command::new(program)
        .args(options)
        .args(place_arguments(program, &file, line))
        .stdin(platform::keyboard())
        .status()
        .map_err(|error| format!("Cannot run `{program}`: {error}. Set EDITOR to your editor"))?;
    if status.success() { Ok(()) } else { Err(format!("`{program}` ended with {status}")) }
}

fn place_arguments(program: &str, file: &Path, line: usize) -> Vec<OsString> {
    let mut file_and_line = OsString::from(file);
    file_and_line.push(format!(":{line}"));
    match Path::new(program).file_stem().and_then(|name| name.to_str()).unwrap_or_default() {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), file_and_line],
        "hx" | "helix" | "subl" | "zed" => vec![file_and_line],
        "idea" | "goland" | "pycharm" | "kate" => vec!["--line".into(), line.to_string().into(), file.into()],
        "notepad" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}
