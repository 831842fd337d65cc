//! Everything that differs between systems.

pub use system::*;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Huge pages make the first reading quick. From then on, a screen's idle threads would only hold them half empty.
pub fn prefer_small_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}

/// What the system asks of a program that holds the terminal.
#[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has signals"))]
pub enum Signal {
    /// End, with this exit code.
    End(u8),
    /// The program was stopped and runs again.
    Resumed,
}

#[cfg(unix)]
mod system {
    use std::fs::{File, Metadata, OpenOptions};
    use std::io::{self, Write};
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Command, Output, Stdio};

    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    use signal_hook::iterator::Signals;
    use xattr::FileExt;

    use super::Signal;

    pub const DEFAULT_EDITOR: &str = "vi";

    pub fn forward_signals(deliver: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
        let mut signals = Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        std::thread::spawn(move || {
            for signal in &mut signals {
                deliver(if signal == SIGCONT { Signal::Resumed } else { Signal::End(128 + signal as u8) });
            }
        });
        Ok(())
    }

    /// Stops the whole job, as the terminal would: a script that started the program too, or the shell goes on waiting.
    pub fn suspend() -> io::Result<()> {
        // SAFETY: `kill` takes no pointers.
        if unsafe { libc::kill(0, SIGTSTP) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Runs a command that ends with this program, however that ends, and so do the processes that it starts.
    ///
    /// They share a process group with a guard, which waits on a pipe from here and ends the group if that closes unused.
    pub fn output_tied(command: &mut Command) -> io::Result<Output> {
        const GUARD: &str = "trap '' TERM HUP; read -r _ || { kill -TERM 0; sleep 2; kill -KILL 0; }";
        let mut guard = Command::new("sh");
        guard.args(["-c", GUARD]).process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut guard = guard.spawn()?;
        let output = command.process_group(guard.id() as i32).output();
        // The command may have ended its own group.
        let _ = guard.stdin.as_mut().map(|pipe| pipe.write_all(b"\n"));
        guard.wait()?;
        output
    }

    /// Gives a new file the owner of the one that it replaces. Only root may; anyone else keeps at least the group.
    pub fn keep_owner(file: &File, of: &Metadata) {
        let _ = fchown(file, Some(of.uid()), Some(of.gid())).or_else(|_| fchown(file, None, Some(of.gid())));
    }

    /// Gives a new file the extended attributes of the one that it replaces, but for those that the system reserves.
    pub fn keep_attributes(file: &File, of: &Path) {
        for name in xattr::list(of).into_iter().flatten() {
            let _ = xattr::get(of, &name).and_then(|value| file.set_xattr(&name, &value.unwrap_or_default()));
        }
    }

    /// Options for creating a file that only its owner can read.
    pub fn private_file() -> OpenOptions {
        File::options().mode(0o600).clone()
    }

    /// The keyboard, even when standard input was a schema in a pipe.
    pub fn keyboard() -> Stdio {
        File::open("/dev/tty").map_or_else(|_| Stdio::inherit(), Stdio::from)
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{File, Metadata, OpenOptions};
    use std::io;
    use std::path::Path;
    use std::process::{Command, Output, Stdio};

    use super::Signal;

    pub const DEFAULT_EDITOR: &str = "notepad";

    pub fn forward_signals(_deliver: impl Fn(Signal) + Send + 'static) -> io::Result<()> {
        Ok(())
    }

    pub fn suspend() -> io::Result<()> {
        Ok(())
    }

    pub fn output_tied(command: &mut Command) -> io::Result<Output> {
        command.output()
    }

    pub fn keep_owner(_file: &File, _of: &Metadata) {}

    pub fn keep_attributes(_file: &File, _of: &Path) {}

    /// A user's own folders are private already.
    pub fn private_file() -> OpenOptions {
        File::options()
    }

    pub fn keyboard() -> Stdio {
        Stdio::inherit()
    }
}
