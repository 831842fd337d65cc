//! The loop on a real terminal: events in, effects carried out, a frame. It sleeps while nothing happens.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use crossterm::event::{self as input, KeyEventKind, MouseEventKind};

use super::app::{App, Setup};
use super::event::{Effect, Event};
use super::jobs::{self, Workers};
use super::keymap;
use super::paint::{text, theme};
use crate::error::{Error, Result};
use crate::io::feed::{Feed, Update, Wanted};
use crate::io::platform::{self, Signal};
use crate::io::terminal::Terminal;
use crate::io::{clipboard, editor, go};

const TICK: Duration = Duration::from_millis(90);
/// A frame waits this long for a worker that is about to change it, so that panes do not blink.
const GRACE: Duration = Duration::from_millis(8);
/// A quick first reading is waited for, so that the first frame is the real one.
const FIRST_GRACE: Duration = Duration::from_millis(40);
/// Writes with less than this between them are one save.
const BURST: Duration = Duration::from_secs(1);
/// The exit code of a program whose terminal was closed.
const HUNG_UP: u8 = 129;
const INTERRUPTED: u8 = 130;

enum Message {
    Event(Event),
    /// Its sender reads no more until this has been handled, which leaves the keyboard to an editor.
    Input(input::Event, Sender<()>),
    Signal(Signal),
}

pub enum End {
    Quit,
    Signalled(u8),
}

struct Loop {
    app: App,
    terminal: Terminal,
    workers: Workers,
    inbox: Receiver<Message>,
    /// Lets the next key be read.
    keyboard: Option<Sender<()>>,
    end: Option<End>,
}

fn read_input(outbox: &Sender<Message>) {
    loop {
        let (done, handled) = channel();
        let message = match input::read() {
            Ok(input::Event::Mouse(mouse)) if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) => {
                continue;
            }
            Ok(event) => Message::Input(event, done),
            Err(_) => Message::Signal(Signal::End(HUNG_UP)),
        };
        if outbox.send(message).is_err() || handled.recv().is_err() {
            return;
        }
    }
}

fn read_sources(wanted: &Wanted, deliver: &(impl Fn(Event) + Sync)) {
    let mut feed = Feed::new(wanted);
    deliver(Event::Watching(feed.watch()));
    match feed.read(&|reading| deliver(Event::Read(Box::new(Update { sources: Some(reading), ..Update::default() })))) {
        Ok(update) => {
            platform::prefer_small_pages();
            deliver(Event::Read(Box::new(update)));
        }
        Err(error) => return deliver(Event::Failed(error)),
    }
    let mut last_write: Option<Instant> = None;
    loop {
        match feed.next() {
            Ok(Some(mut update)) => {
                if let Some(reading) = &mut update.sources {
                    reading.continues = last_write.replace(Instant::now()).is_some_and(|last| last.elapsed() < BURST);
                }
                deliver(Event::Read(Box::new(update)));
            }
            Ok(None) => return,
            Err(error) => return deliver(Event::Watching(Err(error))),
        }
    }
}

/// Shows the screens until the person quits or a signal ends them.
pub fn run(mut setup: Setup, colour: bool) -> Result<(App, End)> {
    let run = || {
        let (outbox, inbox) = channel();
        let (signals, keys) = (outbox.clone(), outbox.clone());
        // The inbox is gone only when the program ends.
        let deliver = move |event| drop(outbox.send(Message::Event(event)));
        platform::forward_signals(move |signal| drop(signals.send(Message::Signal(signal))))?;
        let terminal = Terminal::open()?;
        if !setup.wanted.sources.is_empty() {
            let (wanted, deliver) = (setup.wanted.clone(), deliver.clone());
            jobs::spawn(move || read_sources(&wanted, &deliver))?;
        }
        if let Some(generator) = setup.generator.take() {
            let deliver = deliver.clone();
            jobs::spawn(move || generator.serve(|news| deliver(Event::Generator(news))))?;
        }
        jobs::spawn(move || read_input(&keys))?;
        Loop { app: App::new(setup), terminal, workers: Workers::new(deliver), inbox, keyboard: None, end: None }
            .run(colour)
    };
    run().map_err(|error: io::Error| {
        Error::new(format!("cannot use the terminal: {error}")).hint("`schemaview explain` needs none.")
    })
}

impl Loop {
    fn run(mut self, colour: bool) -> io::Result<(App, End)> {
        self.carry_out()?;
        self.handle_until(Instant::now() + FIRST_GRACE, |app| app.doing().is_some() || app.expects_answer())?;
        let mut next_tick = Instant::now() + TICK;
        loop {
            // A write that has begun is seen through.
            if let Some(end) = self.end.take_if(|_| !self.app.is_writing()) {
                return Ok((self.app, end));
            }
            self.terminal.draw(|frame| {
                self.app.view(frame.buffer_mut());
                if !colour {
                    theme::remove_colours(frame.buffer_mut());
                }
            })?;
            let message = match self.app.doing() {
                Some(_) => self.inbox.recv_timeout(next_tick.saturating_duration_since(Instant::now())),
                None => self.inbox.recv().map_err(RecvTimeoutError::from),
            };
            self.handle(message.unwrap_or_else(|_| {
                next_tick = Instant::now() + TICK;
                Message::Event(Event::Tick)
            }))?;
            self.handle_until(Instant::now() + GRACE, App::expects_answer)?;
        }
    }

    /// Handles what has arrived, and waits for more while `waits` holds, but neither past the deadline.
    fn handle_until(&mut self, deadline: Instant, waits: impl Fn(&App) -> bool) -> io::Result<()> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| self.end.is_none()) {
            let Ok(message) = self.inbox.recv_timeout(if waits(&self.app) { left } else { Duration::ZERO }) else {
                break;
            };
            self.handle(message)?;
        }
        Ok(())
    }

    fn handle(&mut self, message: Message) -> io::Result<()> {
        match message {
            Message::Event(event) => self.update(event)?,
            Message::Input(event, done) => {
                match event {
                    input::Event::Key(key) if key.kind != KeyEventKind::Release => {
                        keymap::as_typed(key).try_for_each(|key| self.update(Event::Key(key)))?
                    }
                    input::Event::Mouse(mouse) => self.update(Event::Mouse(mouse))?,
                    input::Event::Paste(pasted) => self.update(Event::Paste(pasted))?,
                    _ => {}
                }
                self.keyboard = Some(done);
            }
            Message::Signal(Signal::End(code)) => self.end = Some(End::Signalled(code)),
            Message::Signal(Signal::Resumed) => self.terminal.retake()?,
        }
        // What is typed after the last key is meant for the shell.
        if let Some(done) = self.keyboard.take_if(|_| self.end.is_none() && !self.app.holds_keys_back()) {
            let _ = done.send(());
        }
        Ok(())
    }

    fn update(&mut self, event: Event) -> io::Result<()> {
        self.app.update(event);
        self.carry_out()
    }

    fn carry_out(&mut self) -> io::Result<()> {
        for effect in self.app.take_effects() {
            match effect {
                Effect::Start(lane, job) => self.workers.start(lane, job)?,
                Effect::Copy(copied) => {
                    self.terminal.copy(&copied)?;
                    self.update(Event::Copied(clipboard::copy(&copied)))?;
                }
                Effect::Print(text) => self.terminal.print(&text)?,
                Effect::Edit { file, line } => self.edit(&file, line)?,
                Effect::Redraw => self.terminal.retake()?,
                Effect::Suspend => self.terminal.lend(platform::suspend)??,
                Effect::Quit => self.end = Some(End::Quit),
            }
        }
        Ok(())
    }

    fn edit(&mut self, file: &Path, line: usize) -> io::Result<()> {
        // An edit to a generated CRD would be overwritten.
        let origin = go::origin_of_line(file, line);
        let (file, line) = origin.as_ref().map_or((file, line), |it| (Path::new(&it.file), it.position.line));
        let result = match file.is_file() {
            true => self.terminal.lend(|| editor::open(file, line))?,
            false => Err(format!("{} is no file on this machine, so it cannot be edited", file.display())),
        };
        // A Ctrl-c in the editor reaches this program too, and was not meant for it.
        let meanwhile: Vec<Message> = self.inbox.try_iter().collect();
        for message in
            meanwhile.into_iter().filter(|message| !matches!(message, Message::Signal(Signal::End(INTERRUPTED))))
        {
            self.handle(message)?;
        }
        self.update(Event::EditorClosed)?;
        result.or_else(|why| self.update(Event::Notice(text::prose(&why, theme::BAD))))
    }
}
