//! Taking the terminal over, and giving it back whatever happens.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Rect;

use crate::doc::printable_lines;

/// Large enough that a frame reaches the terminal in one write, and so never shows half drawn.
const FRAME_BYTES: usize = 1 << 17;

static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal(ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>);

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            // A panic on a worker would otherwise leave the screen waiting for it.
            std::process::exit(2);
        }));
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let terminal = Self(ratatui::Terminal::new(backend)?);
        take()?;
        Ok(terminal)
    }

    pub fn draw(&mut self, view: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.0.draw(view).map(drop)
    }

    /// Lends the terminal to the shell or an editor for the time of `borrower`.
    pub fn lend<T>(&mut self, borrower: impl FnOnce() -> T) -> io::Result<T> {
        give_back();
        let result = borrower();
        self.retake()?;
        Ok(result)
    }

    /// Sets the terminal up afresh, and has the next frame drawn in full.
    pub fn retake(&mut self) -> io::Result<()> {
        disable_raw_mode()?;
        take()?;
        let area = Rect::from(self.0.size()?);
        self.0.resize(area)
    }

    /// Asks the terminal to, which it may ignore.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    /// Shows `text` on the shell's screen, where the mouse can select it, until a key is pressed.
    pub fn print(&mut self, text: &str) -> io::Result<()> {
        self.lend(|| {
            let text = printable_lines(text.trim_end());
            writeln!(io::stdout(), "\n{text}\n\nSelect it with the mouse. Any key goes back.")?;
            enable_raw_mode()?;
            while !event::read()?.is_key_press() {}
            Ok(())
        })?
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    TAKEN.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // Old Windows consoles lack this; a paste then arrives as keys.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

fn give_back() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        // The terminal may be gone already, and then there is nobody to tell.
        let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show, DisableBracketedPaste);
        let _ = disable_raw_mode();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    const INSIDE: &str = "SCHEMAVIEW_TEST_PANIC";

    /// The test starts itself in a pseudo-terminal, where it takes the terminal and panics on a worker.
    #[test]
    fn a_panic_gives_the_terminal_back_before_its_message() {
        if std::env::var_os(INSIDE).is_some() {
            let _terminal = super::Terminal::open().unwrap();
            let _ = std::thread::spawn(|| panic!("on purpose")).join();
        }
        let pair = native_pty_system().openpty(PtySize { rows: 100, cols: 200, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_gives_the_terminal_back", "--nocapture"]);
        command.env(INSIDE, "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pair.slave.spawn_command(command).unwrap();
        drop(pair.slave);
        let (mut output, mut parser) =
            (Vec::new(), vt100::Parser::new(100.try_into().unwrap(), 200.try_into().unwrap(), 0));
        let _ = pair.master.try_clone_reader().unwrap().read_to_end(&mut output);
        parser.process(&output);
        assert_eq!(child.wait().unwrap().exit_code(), 2);
        assert!(String::from_utf8_lossy(&output).contains("\x1b[?1049h") && !parser.screen().alternate_screen());
        // In raw mode the message's second line would not begin at the left edge.
        assert!(parser.screen().contents().lines().any(|line| line == "on purpose"), "{}", parser.screen().contents());
    }
}
