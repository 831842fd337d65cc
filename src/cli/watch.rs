//! `schemaview watch`.

use std::io::ErrorKind;

use super::check::Settings;
use super::{Status, output, screen};
use crate::check::{self, Format, Subject};
use crate::diff::{self, report::Detail};
use crate::doc::{count, printable};
use crate::error::Result;
use crate::io::feed::{Feed, Wanted};
use crate::io::generator::{Generator, News};
use crate::io::recheck::Checker;
use crate::io::reload::Reading;
use crate::rules::Level;
use crate::tui::Setup;

const MOST_NAMED_FILES: usize = 4;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The schemas being written
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    /// Manifests to validate again after every save; a file or a folder
    #[arg(long, value_name = "PATH")]
    examples: Vec<String>,
    /// Show what the sources change against this, such as git:HEAD:PATH
    #[arg(long, value_name = "SOURCE")]
    against: Option<String>,
    /// Run this shell command, such as `make manifests`, when a Go file that the CRDs come from is saved
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// Print one report for each save, as happens anyway without a terminal
    #[arg(long)]
    no_tui: bool,
    /// Look for saves every 400 ms, for network mounts, which report none
    #[arg(long)]
    poll: bool,
    #[command(flatten)]
    settings: Settings,
}

pub(super) fn authoring(mut setup: Setup, examples: Vec<String>, settings: &Settings) -> Result<Setup> {
    setup.wanted.examples = examples;
    let checker = Checker::new(settings.read()?).with_updates(&setup.wanted.examples, &setup.wanted.baseline);
    Ok(Setup { checker: Some(checker), authoring: true, ..setup })
}

pub fn run(args: Args) -> Result<Status> {
    let mut setup = screen::browsing(args.sources, args.poll);
    setup.wanted.baseline.extend(args.against);
    setup.generator = args.run.map(|command| Generator::new(command, &setup.wanted.sources, args.poll)).transpose()?;
    if args.no_tui || !output::is_terminal() {
        if let Some(generator) = setup.generator {
            std::thread::spawn(move || generator.serve(print_news));
        }
        let checker = Checker::new(args.settings.read()?).with_updates(&args.examples, &setup.wanted.baseline);
        return print_reports(&Wanted { examples: args.examples, ..setup.wanted }, checker);
    }
    screen::show(authoring(setup, args.examples, &args.settings)?, ()).map(|_| Status::Clean)
}

fn print_news(news: News) {
    let text = match news {
        News::Started => "== generating\n".to_owned(),
        News::Finished(complaints) => {
            complaints.iter().map(|broken| format!("error: {}\n", printable(&broken.error.headline()))).collect()
        }
    };
    // The next report notices a reader that has left.
    let _ = output::print(&text);
}

/// Goes on until it is interrupted or its reader leaves.
fn print_reports(wanted: &Wanted, mut checker: Checker) -> Result<Status> {
    let mut feed = Feed::new(wanted);
    if !feed.watch()? {
        output::tell("warning: none of the sources is a file or a folder, so there will be one report only");
    }
    let (mut next, mut status) = (Some(feed.read(&drop)?), Status::Clean);
    let mut readings: [Reading; 3] = Default::default();
    while let Some(update) = next {
        let mut changed = Vec::new();
        for (kept, new) in readings.iter_mut().zip([update.sources, update.examples, update.baseline]) {
            if let Some(new) = new {
                changed.extend(new.changed.iter().cloned());
                *kept = new;
            }
        }
        let (text, found) = report(wanted, &readings, &changed, &mut checker);
        status = Status::findings_if(found);
        let mut reader_left = false;
        output::stream(|out| {
            let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
            written.inspect_err(|error| reader_left = error.kind() == ErrorKind::BrokenPipe)
        })?;
        next = if reader_left { None } else { feed.next()? };
    }
    Ok(status)
}

/// The text, and whether it holds an error.
fn report(
    wanted: &Wanted,
    [sources, examples, baseline]: &[Reading; 3],
    changed: &[String],
    checker: &mut Checker,
) -> (String, bool) {
    let heading = match changed.len() {
        0 => format!("watching {}", screen::shown(&wanted.sources)),
        1..=MOST_NAMED_FILES => format!("changed: {}", changed.join(", ")),
        many => format!("changed: {}", count(many, "file")),
    };
    let [of_sources, of_examples] = checker.check(sources, examples);
    let mut text = format!("== {}\n", printable(&heading));
    let rendered = |report, subject| check::render(report, subject, Format::Text, output::wants_colour());
    text += &rendered(&of_sources, Subject::Schemas);
    if !wanted.examples.is_empty() {
        text += &format!("-- examples\n{}", rendered(&of_examples, Subject::Manifests));
    }
    if !wanted.baseline.is_empty() {
        text += &format!("-- against {}\n", printable(&screen::shown(&wanted.baseline)));
        text += &match sources.broken().chain(baseline.broken()).next() {
            Some(broken) => format!("Not compared: {}\n", printable(&broken.error.headline())),
            None => diff::report::text(&diff::compare(&baseline.catalog, &sources.catalog), Detail::Folded),
        };
    }
    let found = [of_sources, of_examples].iter().any(|report| report.count(Level::Error) > 0);
    (text + "\n", found)
}
