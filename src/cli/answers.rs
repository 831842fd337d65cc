//! The flag `--answers`, which `diff` and `migrate` share.

use crate::diff::Answers;
use crate::doc;
use crate::error::{Error, Result};
use crate::io::source;
use crate::schema::Catalog;

#[derive(clap::Args)]
#[group(skip)]
pub struct AnswerFiles {
    /// A file or an https:// address that says what became of fields and types; may be repeated, and a later one wins
    #[arg(long, value_name = "FILE")]
    pub answers: Vec<String>,
}

impl AnswerFiles {
    pub fn read(&self, old: &Catalog, new: &Catalog) -> Result<Answers> {
        let mut answers = Answers::default();
        for file in &self.answers {
            let inputs = source::list(file)?.inputs;
            let [input @ source::Input { named: true, .. }] = &inputs[..] else {
                return Err(Error::new("this is not one file").in_file(file).hint("Name each answers file by itself."));
            };
            answers.add(&input.name, &doc::decode(&input.name, input.read()?)?, old, new)?;
        }
        Ok(answers)
    }
}
