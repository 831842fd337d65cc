//! `schemaview rules`.

use clap::ValueEnum;
use serde::Serialize;

use super::{Status, output};
use crate::doc::closest;
use crate::error::{Error, Result};
use crate::rules::{self, Category, Rule};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The check, change kind or recipe to explain; without it, all are listed
    id: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(Serialize)]
struct Listed {
    category: Category,
    #[serde(flatten)]
    rule: &'static Rule,
}

pub fn run(args: Args) -> Result<Status> {
    let chosen = choose(args.id.as_deref())?;
    let each = |spell: fn(&Listed) -> String| chosen.iter().map(spell).collect::<Vec<_>>().join("\n");
    output::print(&match (args.format, args.id) {
        (Format::Json, _) => format!("{:#}\n", serde_json::json!({"format_version": 1, "rules": chosen})),
        (Format::Text, None) => rules::index(),
        (Format::Markdown, None) => rules::manual(),
        (Format::Text, Some(_)) => each(|listed| listed.rule.text(listed.category)),
        (Format::Markdown, Some(_)) => each(|listed| listed.rule.markdown()),
    })?;
    Ok(Status::Clean)
}

/// A change kind and the recipe that migrates it may share an id, and are then both explained.
fn choose(id: Option<&str>) -> Result<Vec<Listed>> {
    let all = || {
        Category::ALL
            .into_iter()
            .flat_map(|category| category.rules().iter().map(move |rule| Listed { category, rule }))
    };
    let Some(id) = id else { return Ok(all().collect()) };
    let found: Vec<Listed> = all().filter(|listed| listed.rule.id.eq_ignore_ascii_case(id)).collect();
    if found.is_empty() {
        let guess = closest(id, all().map(|listed| listed.rule.id.as_str())).map(|id| format!("Did you mean `{id}`?"));
        let hint = guess.unwrap_or_else(|| "Run `schemaview rules` to list them.".to_owned());
        return Err(Error::new(format!("no check, change kind or recipe is called `{id}`")).hint(hint));
    }
    Ok(found)
}
