//! What the commands with a screen share: opening it, and `snapshot`'s pictures of it.

use std::io::IsTerminal;

use super::check::Settings;
use super::types::BridgeMetadata;
use super::{demo, output, watch};
use crate::error::{Error, Result};
use crate::io::feed::Wanted;
use crate::io::preferences::{self, Preferences};
use crate::io::recheck::Checker;
use crate::io::source;
use crate::tui::{self, Ending, Loaded, Picture, Screen, Setup};

const LARGEST_SIDE: u16 = 1000;

/// `instead` is what to run where there is no terminal.
pub fn require_terminal(instead: &str) -> Result<()> {
    if output::is_terminal() { Ok(()) } else { Err(Error::new("this needs a terminal").hint(instead)) }
}

/// `cleanup` is dropped first when a signal ends the program.
pub fn show(mut setup: Setup, cleanup: impl Sized) -> Result<Ending> {
    let Wanted { sources, examples, baseline, .. } = &setup.wanted;
    if [sources, examples, baseline].into_iter().flatten().any(|source| source == "-") && std::io::stdin().is_terminal()
    {
        return Err(
            Error::new("`-` reads standard input, and that is the keyboard").hint("Pipe a schema in, or name a file.")
        );
    }
    // The demo leaves nothing behind. A file that cannot be read is kept, since a later release may have written it.
    let file = preferences::file().filter(|_| setup.scratch.is_none());
    let stored = file.as_deref().map_or(Ok(Preferences::default()), Preferences::read);
    setup.preferences = stored.clone().unwrap_or_default();
    let ending = tui::show(setup, output::wants_colour())?;
    let remembered = stored.and_then(|stored| match file {
        Some(file) if stored != ending.preferences() => ending.preferences().write(&file),
        _ => Ok(()),
    });
    remembered.err().iter().for_each(output::warn);
    drop(cleanup);
    ending.signal.inspect(|&code| std::process::exit(code.into()));
    Ok(ending)
}

/// Sources as a heading names them.
pub fn shown(sources: &[String]) -> String {
    sources.iter().map(|one| source::shown(one)).collect::<Vec<_>>().join(" ")
}

pub fn browsing(sources: Vec<String>, poll: bool) -> Setup {
    let sources = if sources.is_empty() { vec![".".to_owned()] } else { sources };
    Setup { title: shown(&sources), wanted: Wanted { sources, poll, ..Wanted::default() }, ..Setup::default() }
}

/// The plain browser, which lists what `check` finds. A broken configuration is one more problem there.
pub fn checking(setup: Setup) -> Setup {
    let config = Settings::default().read();
    let complaints = Vec::from_iter(config.as_ref().err().cloned());
    Setup { checker: Some(Checker::new(config.unwrap_or_default())), complaints, ..setup }
}

/// For `diff` and `migrate`, whose screen is open while they `load` their catalogs.
pub fn comparing(first: Screen, title: String, load: impl FnOnce() -> Result<Loaded> + Send + 'static) -> Setup {
    Setup { first, title, load: Some(Box::new(load)), ..Setup::default() }
}

#[derive(clap::Args)]
#[group(id = "picture")]
#[command(next_help_heading = "For the formats screen and svg")]
pub struct PictureArgs {
    /// The keys to press first, such as '/secretName<Enter>t'
    #[arg(long, allow_hyphen_values = true)]
    keys: Option<String>,
    /// Columns and rows [default: 120x40]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u16, u16)>,
    /// Picture the screens of `watch`, with its Problems
    #[arg(long)]
    watch: bool,
    /// As for `watch`
    #[arg(long, value_name = "PATH")]
    examples: Vec<String>,
    /// As for `watch`: gives the Changes screen
    #[arg(long, value_name = "SOURCE")]
    against: Option<String>,
    /// Picture the demo, with its Migrate screen, in place of any source
    #[arg(long, conflicts_with_all = ["sources", "watch", "examples", "against"])]
    demo: bool,
}

fn size(text: &str) -> std::result::Result<(u16, u16), String> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=LARGEST_SIDE).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or(format!("write columns and rows from 1 to {LARGEST_SIDE}, as in 120x40"))
}

impl PictureArgs {
    pub fn other_sources(&self) -> impl Iterator<Item = &String> {
        self.examples.iter().chain(&self.against)
    }

    pub fn refuse_if_given(&self) -> Result<()> {
        let flags = [
            self.keys.is_some(),
            self.size.is_some(),
            self.watch,
            !self.examples.is_empty(),
            self.against.is_some(),
            self.demo,
        ];
        if !flags.contains(&true) {
            return Ok(());
        }
        Err(Error::new("--keys, --size, --watch, --examples, --against and --demo are for pictures of a screen")
            .hint("Add `--format screen` or `--format svg`."))
    }

    pub fn render(
        &self,
        kind: Picture,
        sources: &[String],
        select: Option<&str>,
        bridge: &BridgeMetadata,
    ) -> Result<String> {
        let scratch = self.demo.then(demo::unpack).transpose()?;
        let mut setup = match &scratch {
            Some(scratch) => demo::setup(scratch.path())?,
            None => checking(browsing(sources.to_vec(), false)),
        };
        (setup.select, setup.wanted.bridge_metadata) = (select.map(str::to_owned), bridge.read()?);
        setup.wanted.baseline.extend(self.against.clone());
        if self.watch || !self.examples.is_empty() {
            setup = watch::authoring(setup, self.examples.clone(), &Settings::default())?;
        }
        tui::picture(setup, self.keys.as_deref().unwrap_or_default(), self.size.unwrap_or((120, 40)), kind)
    }
}
