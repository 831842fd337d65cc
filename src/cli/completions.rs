//! `schemaview completions`.

use clap::{CommandFactory, ValueEnum};
use clap_complete::Shell;

use super::{Cli, Status, output};
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {
    /// The shell, or `man` for the man page
    shell: Target,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Bash,
    Zsh,
    Fish,
    Elvish,
    Powershell,
    Man,
}

pub fn run(args: Args) -> Result<Status> {
    let shell = match args.shell {
        Target::Bash => Shell::Bash,
        Target::Zsh => Shell::Zsh,
        Target::Fish => Shell::Fish,
        Target::Elvish => Shell::Elvish,
        Target::Powershell => Shell::PowerShell,
        Target::Man => return output::stream(man_page).map(|()| Status::Clean),
    };
    // The generator panics on a closed pipe, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "schemaview", &mut script);
    output::stream(|out| out.write_all(&script)).map(|()| Status::Clean)
}

/// One page, with a section for each command.
fn man_page(out: &mut dyn std::io::Write) -> std::io::Result<()> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    for command in cli.get_subcommands() {
        let mut sections = Vec::new();
        let page = clap_mangen::Man::new(command.clone());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH {}", command.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.PP\n.I ").as_bytes())?;
    }
    writeln!(out, ".SH SOURCES AND EXIT CODES\n.nf\n{}\n.fi", super::SOURCES_AND_EXITS)
}
