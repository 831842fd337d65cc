//! The system's clipboard, for terminals that ignore OSC 52.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// A display that does not answer must not hold the screen.
const PATIENCE: Duration = Duration::from_secs(1);

/// Says whether a program took the text. A terminal never says whether it did.
pub fn copy(text: &str) -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // By default tmux drops a program's OSC 52, but it sends its own.
    if is_set("TMUX") {
        let _ = hand_over(Command::new("tmux").args(["load-buffer", "-w", "-"]), text);
    }
    // Over SSH this machine's clipboard is not the person's. A forwarded display is.
    let is_local = !is_set("SSH_CONNECTION");
    let programs: [(bool, &str, &[&str]); 4] = [
        (is_local && cfg!(target_os = "macos"), "pbcopy", &[]),
        (is_local && is_set("WAYLAND_DISPLAY"), "wl-copy", &[]),
        (is_set("DISPLAY"), "xclip", &["-selection", "clipboard"]),
        (is_set("DISPLAY"), "xsel", &["--clipboard", "--input"]),
    ];
    let mut suitable = programs.into_iter().filter(|(suits, ..)| *suits);
    suitable.any(|(_, program, arguments)| hand_over(Command::new(program).args(arguments), text).unwrap_or(false))
}

fn hand_over(command: &mut Command, text: &str) -> io::Result<bool> {
    // A file, since writing to a pipe blocks if the program does not read.
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let mut child = command.stdin(input).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    match child.wait_timeout(PATIENCE)? {
        Some(status) => Ok(status.success()),
        None => child.kill().and_then(|()| child.wait()).map(|_| false),
    }
}
