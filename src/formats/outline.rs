//! The text of CRDs without their schemas and printer columns, which are nearly all of it. What is left says which
//! kinds a file defines.

use std::sync::LazyLock;

use regex::Regex;

/// A file that is needed after all is parsed twice, so a smaller saving is none.
const LEAST_SAVED: usize = 4096;

/// Each of those in block style becomes `{}`. `None` if that saves little.
///
/// Only indentation is looked at. A line that breaks it stays, with all after it, so that the outline does not parse.
pub fn outline(text: &str) -> Option<String> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        let line = r#"\n *(?:- +)?"?(?:openAPIV3Schema|additionalPrinterColumns)"?: *\r?\n"#;
        Regex::new(line).expect("the pattern is valid")
    });
    // JSON is quick to parse as it is.
    if text.starts_with('{') {
        return None;
    }
    let (mut kept, mut reached) = (String::new(), 0);
    while let Some(key) = KEY.find_at(text, reached) {
        let indent = key.as_str()[1..].find(|c| c != ' ' && c != '-')?;
        kept.extend([text[reached..key.end()].trim_end(), " {}"]);
        reached = key.end() - 1;
        reached += block_length(&text.as_bytes()[reached..], indent);
    }
    (reached >= kept.len() + LEAST_SAVED).then(|| kept + &text[reached..])
}

/// Up to the break before the first line that does not belong to the value of a key at `indent`.
fn block_length(text: &[u8], indent: usize) -> usize {
    let deeper = vec![b' '; indent + 1];
    let ends_block = |&end: &usize| {
        let line = &text[end + 1..];
        if line.starts_with(&deeper) {
            return false;
        }
        let column = line.iter().take_while(|&&byte| byte == b' ').count();
        match line[column..] {
            [b'\r' | b'\n' | b'#', ..] => false,
            [b'-', b' ', ..] => column < indent,
            _ => true,
        }
    };
    memchr::memchr2_iter(b'\n', b'\r', text).find(ends_block).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_below_the_keys_is_cut() {
        let body = "    description: |\n      openAPIV3Schema:\n\n# aside\n".repeat(200);
        let columns = "- additionalPrinterColumns:\n  - name: a\n    type: b\n";
        for ending in ["\n", "\r\n"] {
            let text =
                format!("a:\n{columns}  openAPIV3Schema: \n{body}- b: 1\n---\nc:\n  \"openAPIV3Schema\":\n{body}");
            assert_eq!(
                outline(&text.replace('\n', ending)).unwrap().replace('\r', ""),
                "a:\n- additionalPrinterColumns: {}\n  openAPIV3Schema: {}\n- b: 1\n---\nc:\n  \"openAPIV3Schema\": {}\n"
            );
        }
        let body = "    a: b\n".repeat(1000);
        for key in ["  openAPIV3Schema: &shared", "# openAPIV3Schema:"] {
            assert_eq!(outline(&format!("a:\n{key}\n{body}")), None);
        }
    }
}
