use super::{Case, parsed};
use crate::check::{Format, Subject, Validator, check, render};
use crate::formats;
use crate::rules::Category;
use crate::schema::Catalog;

const PIECES: [&str; 14] =
    ["null", "[]", "{}", "-1", "é", "'\u{1b}[2J'", "*a", "&a ", "\r\n", ": ", "{{ x }}", "|\n", "[null]", "1e300"];

fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
    let mut words: Vec<&str> = text.split_inclusive([' ', ',', '}', '\n']).collect();
    let place = random.usize(..words.len());
    let word = words[place];
    let piece = if random.bool() {
        PIECES[random.usize(..PIECES.len())]
    } else {
        words[random.usize(..words.len())].trim_end()
    };
    words.splice(place..=place, [piece, &word[word.trim_end_matches([' ', ',', '}', '\n']).len()..]]);
    words.concat()
}

#[test]
fn damaged_examples_give_only_catalogued_rules_and_printable_text() {
    let mut random = fastrand::Rng::with_seed(5);
    let examples = Category::Check.rules().iter().filter_map(|rule| rule.wrong.as_deref());
    for case in examples.map(Case::new).filter(|case| case.crd.len() < 2000) {
        for _ in 0..12 {
            let crd = damaged(&case.crd, &mut random);
            let mut reports = vec![parsed(&crd, |doc| check(doc, true))];
            if let (Some(manifest), Ok(file)) = (&case.manifest, formats::read_text("crd.yaml", &crd)) {
                let catalog = Catalog::new([&file]);
                reports
                    .push(parsed(&damaged(manifest, &mut random), |doc| Validator::new(&catalog).validate(doc, true)));
            }
            for report in reports {
                assert!(report.diagnostics.iter().all(|each| Category::Check.find(each.rule).is_some()), "{crd}");
                let text = [Format::Text, Format::Github]
                    .map(|format| render(&report, Subject::Schemas, format, false))
                    .concat();
                assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
            }
        }
    }
}
