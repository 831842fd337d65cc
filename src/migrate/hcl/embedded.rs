//! Configuration inside a template: the heredocs of Terragrunt's `generate` blocks, and the files that they render.

use std::sync::LazyLock;

use regex::Regex;

use super::layout;
use crate::migrate::{Edit, Piece, Project, SourceFile, Span, Unread};

const TEMPLATE_ENDINGS: [&str; 4] = [".tpl", ".tftpl", ".tmpl", ".template"];

/// A line that opens a block of Terraform's.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?m)^[ \t]*(?:(?:provider|resource|data|ephemeral|module|output)[ \t]+"|(?:terraform|locals)[ \t]*\{)"#;
    Regex::new(pattern).expect("the pattern is well formed")
});

/// The name of a file that `contents` are taken from.
static RENDERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\bcontents\s*=\s*(?:template)?file\([^\n,]*?([\w.-]+)"\)*\s*[,)]"#)
        .expect("the pattern is well formed")
});

pub struct Embedded {
    /// The configuration alone, each part where it is in the file. What the template fills in is underscores.
    pub text: String,
    parts: Vec<Span>,
}

fn is_terragrunt(name: &str, text: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".hcl") && text.contains("generate")
}

/// `None` if the file holds no configuration.
pub fn read(name: &str, text: &str) -> Option<Embedded> {
    let mut parts = Vec::new();
    if is_terragrunt(name, text) {
        let heredocs = layout::verbatim(text).into_iter().filter(|span| text[span.clone()].starts_with("<<"));
        let body =
            |span: Span| Some(span.start + text[span.clone()].find('\n')? + 1..text[..span.end].rfind('\n')? + 1);
        parts.extend(heredocs.filter_map(body));
    } else if TEMPLATE_ENDINGS.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending)) {
        parts.push(0..text.len());
    }
    parts.retain(|part| OPENING.is_match(&text[part.clone()]));
    parts.first()?;
    let mut bytes: Vec<u8> = text.bytes().map(|byte| if b"\r\n".contains(&byte) { byte } else { b' ' }).collect();
    for part in &parts {
        bytes[part.clone()].copy_from_slice(text[part.clone()].as_bytes());
        mask_placeholders(&mut bytes[part.clone()]);
    }
    Some(Embedded { text: String::from_utf8(bytes).ok()?, parts })
}

/// The template's own interpolations must not pass for Terraform's, and the escaped ones are Terraform's.
fn mask_placeholders(text: &mut [u8]) {
    let (mut at, mut is_quoted) = (0, false);
    while at < text.len() {
        match text[at..] {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => {
                text[at] = b' ';
                at += 2;
            }
            [b'$', b'{', ..] => {
                let mut depth = 0;
                let closes = |&byte: &u8| {
                    depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                    byte == b'}' && depth == 0
                };
                let Some(length) = text[at..].iter().position(closes) else { return };
                // In a string it stays an interpolation, so that the string is not taken for a constant.
                let masked = if is_quoted { at + 2..at + length } else { at..at + length + 1 };
                text[masked].fill(b'_');
                at += length;
            }
            [b'\\', ..] => at += 1,
            [b'"', ..] => is_quoted = !is_quoted,
            [b'\n', ..] => is_quoted = false,
            _ => {}
        }
        at += 1;
    }
}

impl Embedded {
    /// Whether an edit of `text` means the same in the file.
    pub fn takes(&self, edit: &Edit) -> bool {
        let is_special = |piece: &Piece| matches!(piece, Piece::Text(text) if ["${", "%{", "____"].iter().any(|it| text.contains(it)));
        self.parts.iter().any(|part| part.start <= edit.span.start && edit.span.end <= part.end)
            && !edit.pieces.iter().any(is_special)
    }
}

/// Reports a `generate` block that renders a file which the project does not hold.
pub fn missing_template(project: &Project, file: &SourceFile) -> Option<Unread> {
    let mut rendered = RENDERED.captures_iter(&file.text).filter_map(|found| found.get(1));
    let name = rendered.find(|name| {
        is_terragrunt(file.name(), &file.text) && project.files.iter().all(|it| it.name() != name.as_str())
    })?;
    let reason = format!(
        "generates configuration from {}, which was not read; migrate that by hand, then pass --exclude",
        name.as_str()
    );
    Some(Unread::at(file, name.start(), reason))
}
