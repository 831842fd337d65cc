//! The elements of a project file, with the places of their values. Names match in any letter case, as in MSBuild.

use roxmltree::{Document, Node, ParsingOptions};

use super::Text;
use crate::migrate::SourceFile;

pub struct Xml<'p> {
    pub file: &'p SourceFile,
    document: Document<'p>,
}

pub fn parse(file: &SourceFile) -> Option<Xml<'_>> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Some(Xml { file, document: Document::parse_with_options(&file.text, options).ok()? })
}

impl<'p> Xml<'p> {
    pub fn root(&self) -> Element<'_, 'p> {
        Element { file: self.file, node: self.document.root_element() }
    }
}

#[derive(Clone, Copy)]
pub struct Element<'x, 'p> {
    file: &'p SourceFile,
    node: Node<'x, 'p>,
}

impl<'x, 'p> Element<'x, 'p> {
    pub fn name(self) -> &'p str {
        self.node.tag_name().name()
    }

    pub fn is(self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    pub fn parent(self) -> Option<Self> {
        Some(Element { node: self.node.parent_element()?, ..self })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| Element { node, ..self })
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.is(name))
    }

    /// Without the blanks and comments around it.
    pub fn text(self) -> Option<Text<'p>> {
        let texts = self.node.children().filter(Node::is_text);
        texts.map(|node| Text { file: self.file, span: node.range() }.trimmed()).find(|text| !text.span.is_empty())
    }

    pub fn text_of(self, child: &str) -> Option<Text<'p>> {
        self.child(child)?.text()
    }

    pub fn attribute(self, name: &str) -> Option<Text<'p>> {
        let attribute = self.node.attributes().find(|attribute| attribute.name().eq_ignore_ascii_case(name))?;
        Some(Text { file: self.file, span: attribute.range_value() }.trimmed())
    }
}
