//! A line on the terminal while a slow job is done.

use std::io::{IsTerminal, Write, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::doc::printable;

/// Stays quiet for quick work, in a pipe, and under a screen, which shows progress itself.
pub fn while_doing<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    let (done, waiting) = mpsc::channel::<()>();
    let shown: String = printable(doing).chars().take(60).collect();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let start = Instant::now();
            let draw = |text: &str| {
                let under_screen = crossterm::terminal::is_raw_mode_enabled().unwrap_or(false);
                !under_screen && write!(stderr(), "\r\x1b[K{text}").is_ok()
            };
            let mut drawn = false;
            for frame in "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏".chars().cycle() {
                if waiting.recv_timeout(Duration::from_millis(120)) != Err(RecvTimeoutError::Timeout) {
                    break;
                }
                drawn |= draw(&format!("{frame} {shown}  {} s", start.elapsed().as_secs()));
            }
            drawn && draw("")
        });
        let result = work();
        drop(done);
        result
    })
}
