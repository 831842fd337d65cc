//! Go programs.

pub fn tidy(_file: &crate::migrate::SourceFile, text: String) -> String {
    text
}
