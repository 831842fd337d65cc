//! The files of the folder being migrated.

use std::borrow::Cow;
use std::ops::{Index, Range};
use std::sync::OnceLock;

use crate::left_out::LeftOut;
use crate::secrets;

const DISMISSAL: &str = "schemaview: ignore";

/// Bytes of [`SourceFile::text`].
pub type Span = Range<usize>;

/// A file's place in its [`Project`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {
    TypeScript,
    Tsx,
    JavaScript,
    Python,
    Go,
    Hcl,
    /// `.tf.json` and `.tofu.json`.
    HclJson,
    Yaml,
    Json,
    /// Text of another tool that may have a Kubernetes manifest written in it.
    Template,
    CSharp,
    Java,
    /// Another language of .NET or the JVM, which is only searched for the provider's name.
    Unmigrated,
    /// Says what the project depends on or how it is built, such as `go.mod`, `package.json` and `terragrunt.hcl`.
    Settings,
}

impl Language {
    /// The language of the file called `name`, in any letter case. `None` for a file that is not read.
    pub fn of(name: &str) -> Option<Language> {
        let name = name.to_ascii_lowercase();
        if name == "pipfile" || BuildFile::of(&name).is_some() {
            return Some(Language::Settings);
        }
        let (stem, extension) = name.rsplit_once('.')?;
        Some(match (stem, extension) {
            ("package-lock" | "npm-shrinkwrap" | "packages.lock", "json") | ("pnpm-lock", "yaml") => return None,
            ("go", "mod") | ("package", "json") | ("pyproject", "toml") => Language::Settings,
            (_, "txt" | "in") if stem.starts_with("requirements") || stem.ends_with("requirements") => {
                Language::Settings
            }
            (_, "json") if stem.starts_with("tsconfig") || stem.starts_with("jsconfig") => Language::Settings,
            (_, "json") if stem.ends_with(".tf") || stem.ends_with(".tofu") => Language::HclJson,
            (_, "hcl") if [".tftest", ".tofutest", ".tfquery"].iter().any(|it| stem.ends_with(it)) => Language::Hcl,
            (_, "hcl") => Language::Settings,
            (_, "ts" | "mts" | "cts") => Language::TypeScript,
            (_, "tsx") => Language::Tsx,
            (_, "js" | "mjs" | "cjs" | "jsx") => Language::JavaScript,
            (_, "py") => Language::Python,
            (_, "go") => Language::Go,
            (_, "tf" | "tofu") => Language::Hcl,
            (_, "yaml" | "yml") => Language::Yaml,
            (_, "json") => Language::Json,
            (_, "tpl" | "tftpl" | "tmpl" | "gotmpl" | "template" | "j2" | "jinja" | "jinja2" | "erb" | "mustache")
            | (_, "hbs" | "envsubst" | "jsonnet" | "libsonnet" | "cue" | "pkl" | "k" | "nix" | "sh" | "bash") => {
                Language::Template
            }
            (_, "in" | "dist" | "example" | "sample") if stem.ends_with(".yaml") || stem.ends_with(".yml") => {
                Language::Template
            }
            (_, "cs") => Language::CSharp,
            (_, "java") => Language::Java,
            (_, "fs" | "fsx" | "vb" | "kt" | "scala" | "groovy") => Language::Unmigrated,
            _ => return None,
        })
    }

    /// A text in this language without the values of Secrets.
    pub fn masked(self, text: &str) -> Cow<'_, str> {
        if matches!(self, Language::Yaml | Language::Json) { secrets::masked(text) } else { Cow::Borrowed(text) }
    }
}

/// The settings of a .NET or Java build.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildFile {
    /// `.csproj` and its like.
    MsBuildProject,
    /// `.props` and `.targets`.
    MsBuildImport,
    Pom,
    GradleScript,
    GradleProperties,
    GradleCatalog,
}

impl BuildFile {
    pub fn of(name: &str) -> Option<BuildFile> {
        Some(match name.to_ascii_lowercase().rsplit_once('.')? {
            (_, "csproj" | "fsproj" | "vbproj") => BuildFile::MsBuildProject,
            (_, "props" | "targets") => BuildFile::MsBuildImport,
            ("pom", "xml") => BuildFile::Pom,
            (_, "gradle") => BuildFile::GradleScript,
            (stem, "kts") if stem.ends_with(".gradle") => BuildFile::GradleScript,
            ("gradle", "properties") => BuildFile::GradleProperties,
            (stem, "toml") if stem.ends_with(".versions") => BuildFile::GradleCatalog,
            _ => return None,
        })
    }
}

/// How a file's text is stored, so that it is written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The text of `bytes` without its byte order mark. `None` if they are not text that could be written back.
    pub fn decode(bytes: &[u8]) -> Option<(String, Encoding)> {
        let (charset, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding_rs::UTF_8, 0));
        let text = charset.decode_without_bom_handling_and_without_replacement(bytes.get(mark..)?)?;
        let encoding = match mark {
            0 => Encoding::Utf8,
            3 => Encoding::Utf8WithMark,
            _ if charset == encoding_rs::UTF_16LE => Encoding::Utf16Le,
            _ => Encoding::Utf16Be,
        };
        Some((text.into_owned(), encoding))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => text.as_bytes().to_vec(),
            Encoding::Utf8WithMark => ["\u{feff}", text].concat().into_bytes(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Where a symbolic link leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    To(FileId),
    Outside,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// Relative to the project's folder, with `/` between its parts.
    pub path: String,
    pub language: Language,
    /// Without a byte order mark; line endings are as on disk. Every span is in bytes of this text.
    pub text: String,
    pub encoding: Encoding,
    /// Its encoding is not known, so `text` has replacement characters. It is searched, and never written.
    pub is_garbled: bool,
    /// Matched by `--exclude`: values are followed through it, but it is neither reported nor rewritten.
    pub excluded: bool,
    pub link: Option<Link>,
    line_starts: OnceLock<Vec<usize>>,
    indent_unit: OnceLock<Span>,
    dismissed_lines: OnceLock<Vec<usize>>,
    /// `None` where the text has no secret.
    masked: OnceLock<Option<String>>,
}

impl SourceFile {
    pub fn new(id: FileId, path: String, language: Language, text: String, encoding: Encoding) -> SourceFile {
        let (excluded, link, line_starts, indent_unit, dismissed_lines, masked) = Default::default();
        SourceFile {
            id,
            path,
            language,
            text,
            encoding,
            is_garbled: false,
            excluded,
            link,
            line_starts,
            indent_unit,
            dismissed_lines,
            masked,
        }
    }

    /// The folder part of the path; empty at the top.
    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span).unwrap_or_default()
    }

    /// The text as it may be printed: with the values of Secrets masked, and every span in its place.
    pub fn shown(&self) -> &str {
        let mask = || match self.language.masked(&self.text) {
            Cow::Owned(masked) => Some(masked),
            Cow::Borrowed(_) => None,
        };
        self.masked.get_or_init(mask).as_deref().unwrap_or(&self.text)
    }

    /// The line that holds `offset` as it may be printed, without its indentation.
    pub fn excerpt(&self, offset: usize) -> &str {
        self.shown().get(self.line_span(offset)).unwrap_or_default().trim()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)).collect()
        })
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The column of `offset` in characters, counted from 1.
    pub fn column(&self, offset: usize) -> usize {
        self.slice(self.line_span(offset).start..offset).chars().count() + 1
    }

    /// The line that holds `offset`, without its ending.
    pub fn line_span(&self, offset: usize) -> Span {
        let (starts, line) = (self.line_starts(), self.line(offset));
        let start = starts[line - 1];
        let end = starts.get(line).copied().unwrap_or(self.text.len());
        start..start + self.slice(start..end).trim_end_matches(['\r', '\n']).len()
    }

    /// The blanks that begin the line that holds `offset`.
    pub fn indent_at(&self, offset: usize) -> &str {
        leading_blanks(self.slice(self.line_span(offset)))
    }

    /// One level of indentation as this file writes it: a tab or some spaces.
    pub fn indent_unit(&self) -> &str {
        let span = self.indent_unit.get_or_init(|| {
            // The first line of the body of something that opens at the left margin.
            let opens = |line: &str| {
                leading_blanks(line).is_empty()
                    && !line.starts_with(['#', '/', '*'])
                    && line.trim_end().ends_with(['{', '[', '(', ':'])
                    // A bare key belongs to YAML in a string.
                    && (self.language == Language::Yaml || line.contains([' ', '{', '[', '(']))
            };
            let bodies = self.line_starts().windows(2).filter(|pair| opens(self.slice(pair[0]..pair[1])));
            let mut indents = bodies.map(|pair| pair[1]..pair[1] + self.indent_at(pair[1]).len());
            indents.find(|indent| !indent.is_empty()).unwrap_or_default()
        });
        match (self.slice(span.clone()), self.language) {
            (_, Language::Go) => "\t",
            (found, _) if found.starts_with('\t') => "\t",
            ("", Language::Hcl | Language::Yaml | Language::Json) => "  ",
            ("", _) => "    ",
            (found, _) => found,
        }
    }

    /// Whether `--exclude`, or a comment on the line of `offset` or alone on the line above, dismisses it.
    pub fn dismisses(&self, offset: usize) -> bool {
        let reach = |(line, number): (&str, usize)| {
            let (before, _) = line.split_once(DISMISSAL)?;
            let (code, comment) = before.split_at(["#", "//", "/*"].iter().filter_map(|it| before.rfind(it)).max()?);
            let is_open = |&quote: &char| code.matches(quote).count() % 2 == 1 || comment.contains(quote);
            let is_alone = code.trim_matches([' ', '\t', '#', '/']).is_empty();
            (!['"', '`'].iter().any(is_open)).then_some(number..=number + usize::from(is_alone))
        };
        let lines = self.dismissed_lines.get_or_init(|| match self.text.contains(DISMISSAL) {
            true => self.text.split('\n').zip(1..).filter_map(reach).flatten().collect(),
            false => Vec::new(),
        });
        self.excluded || (!lines.is_empty() && lines.binary_search(&self.line(offset)).is_ok())
    }

    /// The line ending in use around `offset`.
    pub fn newline_at(&self, offset: usize) -> &'static str {
        let starts = self.line_starts();
        let next = starts.get(self.line(offset)).or(starts.last()).copied().unwrap_or(0);
        if self.slice(0..next).ends_with("\r\n") { "\r\n" } else { "\n" }
    }
}

pub fn leading_blanks(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A file that may need migrating and could not be judged. It is left alone, and counts as work left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unread {
    pub path: String,
    pub line: Option<usize>,
    /// Why, and what to do.
    pub reason: String,
}

impl Unread {
    pub fn at(file: &SourceFile, offset: usize, reason: impl Into<String>) -> Unread {
        Unread { path: file.path.clone(), line: Some(file.line(offset)), reason: reason.into() }
    }
}

/// A Terraform module that `init` fetched. Its files are among the project's, and excluded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InstalledModule {
    /// The folder of the module that calls it, and the label of that call.
    pub caller: String,
    pub name: String,
    pub source: String,
    pub folder: String,
}

/// What was read from the folder.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// As the user named it.
    pub folder: std::path::PathBuf,
    /// In order of their paths.
    pub files: Vec<SourceFile>,
    /// Files that could not be read as text.
    pub unread: Vec<Unread>,
    /// Folders of dependencies and caches that were not entered.
    pub skipped: Vec<String>,
    pub left_out: Vec<LeftOut>,
    pub installed: Vec<InstalledModule>,
}

impl Project {
    /// A project that is not on disk, from paths and their texts.
    #[cfg(any(test, fuzzing))]
    pub fn of_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Project {
        let mut texts: Vec<_> = texts
            .into_iter()
            .filter_map(|(path, text)| Some((path, Language::of(path.rsplit('/').next()?)?, text)))
            .collect();
        texts.sort();
        let file = |(id, (path, language, text)): (usize, (&str, Language, &str))| {
            SourceFile::new(FileId(id), path.to_owned(), language, text.to_owned(), Encoding::Utf8)
        };
        Project { files: texts.into_iter().enumerate().map(file).collect(), ..Project::default() }
    }

    pub fn find(&self, path: &str) -> Option<&SourceFile> {
        self.files.get(self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?)
    }

    pub fn is_installed(&self, file: &SourceFile) -> bool {
        self.installed.iter().any(|module| module.folder == file.folder())
    }

    pub fn files_in(&self, languages: &[Language]) -> Vec<&SourceFile> {
        self.files.iter().filter(|file| languages.contains(&file.language)).collect()
    }

    /// The path that `relative` names when seen from `folder`. `None` if it leads out of the project.
    pub fn resolve(folder: &str, relative: &str) -> Option<String> {
        let mut parts = Vec::new();
        for part in folder.split('/').chain(relative.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/"))
    }
}

impl Index<FileId> for Project {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.0]
    }
}
