//! The text of CRDs without their schemas, which are nearly all of it. What is left says which kinds a file defines.

const KEY: &str = "openAPIV3Schema:";
/// A file that is needed after all is parsed twice, so a smaller saving is none.
const LEAST_SAVED: usize = 4096;

/// Each `openAPIV3Schema` in block style becomes `{}`. `None` if that saves little.
///
/// Only indentation is looked at. A line that breaks it stays, with all after it, so that the outline does not parse.
pub fn outline(text: &str) -> Option<String> {
    let (mut kept, mut reached) = (String::new(), 0);
    for key in memchr::memmem::Finder::new(KEY).find_iter(text.as_bytes()) {
        if key < reached {
            continue;
        }
        let (line, after) = (text[..key].trim_end_matches(' '), key + KEY.len());
        if line.ends_with('\n') && text[after..].trim_start_matches(' ').starts_with(['\r', '\n']) {
            kept.extend([&text[reached..after], " {}\n"]);
            reached = after + block_length(&text.as_bytes()[after..], key - line.len());
        }
    }
    (reached >= kept.len() + LEAST_SAVED).then(|| kept + &text[reached..])
}

/// Up to the first line that is indented by at most `indent`, and is neither blank nor a comment.
fn block_length(text: &[u8], indent: usize) -> usize {
    let deeper = vec![b' '; indent + 1];
    let ends_block = |&start: &usize| {
        let line = &text[start..];
        !line.starts_with(&deeper) && !matches!(line.iter().find(|&&byte| byte != b' '), Some(b'\r' | b'\n' | b'#'))
    };
    memchr::memchr2_iter(b'\n', b'\r', text).map(|end| end + 1).find(ends_block).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_below_the_key_is_cut() {
        let body = "    description: |\n      openAPIV3Schema:\n\n# aside\n".repeat(200);
        for ending in ["\n", "\r\n"] {
            let text = format!("a:\n  openAPIV3Schema: \n{body}  b: 1\n---\nc:\n  openAPIV3Schema:\n{body}");
            let outline = outline(&text.replace('\n', ending)).unwrap().replace('\r', "");
            assert_eq!(outline, "a:\n  openAPIV3Schema: {}\n  b: 1\n---\nc:\n  openAPIV3Schema: {}\n");
        }
        for key in ["  openAPIV3Schema: &shared", "- openAPIV3Schema:", "# openAPIV3Schema:"] {
            assert_eq!(outline(&format!("a:\n{key}\n{body}")), None);
        }
    }
}
