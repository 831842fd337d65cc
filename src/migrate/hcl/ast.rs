//! The syntax of a configuration, reduced to what a migration reads.

use crate::migrate::Span;

pub enum Item<'a> {
    Attribute(Attribute<'a>),
    Block(Block<'a>),
}

/// A word, or the text between the quotes of a plain string.
#[derive(Clone, Default)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// `name = value`, in a body or in an object.
pub struct Attribute<'a> {
    pub span: Span,
    /// Empty where the key is computed.
    pub name: Name<'a>,
    pub computed_key: Option<Box<Expr<'a>>>,
    pub value: Expr<'a>,
}

pub struct Block<'a> {
    pub span: Span,
    pub kind: Name<'a>,
    pub labels: Vec<Name<'a>>,
    /// From `{` to `}`.
    pub braces: Span,
    pub items: Vec<Item<'a>>,
}

#[derive(Default)]
pub struct Expr<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

#[derive(Default)]
pub enum Kind<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(&'a str),
    Text(Name<'a>),
    /// The interpolations and directives of a string or heredoc.
    Template(Vec<Expr<'a>>),
    Variable(&'a str),
    Traversal(Box<Expr<'a>>, Vec<Step<'a>>),
    Tuple(Vec<Expr<'a>>),
    Object(Vec<Attribute<'a>>),
    Call(&'a str, Vec<Expr<'a>>),
    /// An argument followed by `...`.
    Expanded(Box<Expr<'a>>),
    For(Box<For<'a>>),
    Conditional(Box<[Expr<'a>; 3]>),
    /// Operands in the order written, each with the operator before it. Precedence is not kept.
    Operation(Vec<(&'a str, Expr<'a>)>),
    /// In parentheses, or alone in `"${...}"`, which also hands its value on unchanged.
    Enclosed(Box<Expr<'a>>),
}

pub struct Step<'a> {
    pub span: Span,
    pub kind: StepKind<'a>,
}

pub enum StepKind<'a> {
    /// `.name` or `["name"]`.
    Member(Name<'a>),
    /// `[expression]` or `.0`.
    Index(Expr<'a>),
    /// `[*]`, which applies all later steps to each element, or `.*`, which applies only the dotted ones.
    Splat { dotted: bool },
}

#[derive(Default)]
pub struct For<'a> {
    pub key_name: Option<&'a str>,
    pub value_name: &'a str,
    pub collection: Expr<'a>,
    /// Only in the form that makes an object.
    pub key: Option<Expr<'a>>,
    pub value: Expr<'a>,
    pub condition: Option<Expr<'a>>,
    /// Whether values are gathered into a list for each key.
    pub grouped: bool,
}

/// The parts of a `dynamic` block.
pub struct Dynamic<'b, 'a> {
    pub iterator: &'a str,
    pub collection: &'b Expr<'a>,
    pub content: &'b Block<'a>,
}

impl<'a> Item<'a> {
    pub fn span(&self) -> Span {
        match self {
            Item::Attribute(attribute) => attribute.span.clone(),
            Item::Block(block) => block.span.clone(),
        }
    }

    pub fn block(&self) -> Option<&Block<'a>> {
        match self {
            Item::Attribute(_) => None,
            Item::Block(block) => Some(block),
        }
    }
}

impl<'a> Block<'a> {
    pub fn label(&self, position: usize) -> &'a str {
        self.labels.get(position).map_or("", |label| label.text)
    }

    pub fn attributes(&self) -> impl Iterator<Item = &Attribute<'a>> {
        self.items.iter().filter_map(|item| match item {
            Item::Attribute(attribute) => Some(attribute),
            Item::Block(_) => None,
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&Expr<'a>> {
        self.attributes().find(|attribute| attribute.name.text == name).map(|attribute| &attribute.value)
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        blocks(&self.items)
    }

    /// Whether its body gives the field `name`.
    pub fn sets(&self, name: &str) -> bool {
        self.attribute(name).is_some() || self.blocks().any(|block| block.name().text == name)
    }

    /// The field that it sets: its kind, or the label of a `dynamic` block.
    pub fn name(&self) -> &Name<'a> {
        self.labels.first().filter(|_| self.kind.text == "dynamic").unwrap_or(&self.kind)
    }

    pub fn dynamic(&self) -> Option<Dynamic<'_, 'a>> {
        if self.kind.text != "dynamic" {
            return None;
        }
        let iterator = match self.attribute("iterator").map(|name| &name.kind) {
            Some(Kind::Variable(name)) => name,
            _ => self.label(0),
        };
        let content = self.blocks().find(|block| block.kind.text == "content")?;
        Some(Dynamic { iterator, collection: self.attribute("for_each")?, content })
    }

    /// The block that holds the fields: this one, or the `content` of a `dynamic` block.
    pub fn content(&self) -> &Block<'a> {
        self.dynamic().map_or(self, |dynamic| dynamic.content)
    }

    /// Whether a variable called `name` is used or bound anywhere in it.
    pub fn mentions(&self, name: &str) -> bool {
        self.attributes().any(|attribute| attribute.value.mentions(name))
            || self.blocks().any(|block| block.mentions(name) || block.dynamic().is_some_and(|it| it.iterator == name))
    }

    /// Visits the expressions of the body in which the variable `name` is the one from outside it.
    pub fn visit_unshadowed<'b>(&'b self, name: &str, visit: &mut impl FnMut(&'b Expr<'a>) -> bool) {
        for item in &self.items {
            match item {
                Item::Attribute(attribute) => attribute.value.visit_unshadowed(name, visit),
                Item::Block(block) => match block.dynamic() {
                    Some(dynamic) => {
                        dynamic.collection.visit_unshadowed(name, visit);
                        if dynamic.iterator != name {
                            dynamic.content.visit_unshadowed(name, visit);
                        }
                    }
                    None => block.visit_unshadowed(name, visit),
                },
            }
        }
    }
}

pub fn blocks<'b, 'a>(items: &'b [Item<'a>]) -> impl Iterator<Item = &'b Block<'a>> {
    items.iter().filter_map(Item::block)
}

impl For<'_> {
    pub fn binds(&self, name: &str) -> bool {
        self.value_name == name || self.key_name == Some(name)
    }
}

impl<'a> Expr<'a> {
    /// Without its parentheses.
    pub fn bare(&self) -> &Expr<'a> {
        match &self.kind {
            Kind::Enclosed(inner) => inner.bare(),
            _ => self,
        }
    }

    pub fn text(&self) -> Option<&'a str> {
        match &self.bare().kind {
            Kind::Text(text) => Some(text.text),
            _ => None,
        }
    }

    /// The value of `name` in an object written out here.
    pub fn member(&self, name: &str) -> Option<&Expr<'a>> {
        match &self.bare().kind {
            Kind::Object(members) => members.iter().find(|it| it.name.text == name).map(|it| &it.value),
            _ => None,
        }
    }

    /// The members of an object written out here, unless it has a computed key.
    pub fn members(&self) -> Option<&[Attribute<'a>]> {
        match &self.bare().kind {
            Kind::Object(members) if members.iter().all(|member| member.computed_key.is_none()) => Some(members),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.bare().kind, Kind::Null)
    }

    /// The number of an index that is written out.
    pub fn position(&self) -> Option<usize> {
        match self.bare().kind {
            Kind::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    pub fn is_scalar_literal(&self) -> bool {
        matches!(self.bare().kind, Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) | Kind::Template(_))
    }

    pub fn is_term(&self) -> bool {
        !matches!(self.kind, Kind::Conditional(_) | Kind::Operation(_))
    }

    /// Whether a step that follows it applies to its whole value.
    pub fn takes_a_step(&self) -> bool {
        match &self.kind {
            Kind::Traversal(_, steps) => !steps.iter().any(Step::is_splat),
            _ => self.is_term(),
        }
    }

    /// Whether a variable called `name` is used or bound anywhere in it.
    pub fn mentions(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Variable(own) => *own == name,
            Kind::For(each) if each.binds(name) => true,
            _ => self.children().into_iter().any(|child| child.mentions(name)),
        }
    }

    /// The variable that a traversal starts from, and its steps.
    pub fn reference(&self) -> Option<(&'a str, &[Step<'a>])> {
        match &self.kind {
            Kind::Variable(name) => Some((name, &[])),
            Kind::Traversal(base, steps) => match base.kind {
                Kind::Variable(name) => Some((name, steps)),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn children(&self) -> Vec<&Expr<'a>> {
        match &self.kind {
            Kind::Null | Kind::Bool(_) | Kind::Number(_) | Kind::Text(_) | Kind::Variable(_) => Vec::new(),
            Kind::Template(parts) | Kind::Tuple(parts) | Kind::Call(_, parts) => parts.iter().collect(),
            Kind::Traversal(base, steps) => [&**base].into_iter().chain(steps.iter().filter_map(Step::index)).collect(),
            Kind::Object(members) => members
                .iter()
                .flat_map(|member| member.computed_key.as_deref().into_iter().chain([&member.value]))
                .collect(),
            Kind::Expanded(inner) | Kind::Enclosed(inner) => vec![inner],
            Kind::For(each) => {
                [&each.collection, &each.value].into_iter().chain(&each.key).chain(&each.condition).collect()
            }
            Kind::Conditional(parts) => parts.iter().collect(),
            Kind::Operation(operands) => operands.iter().map(|(_, operand)| operand).collect(),
        }
    }

    /// Visits the expressions in which the variable `name` is the one from outside, going into those for which
    /// `visit` returns true.
    pub fn visit_unshadowed<'b>(&'b self, name: &str, visit: &mut impl FnMut(&'b Expr<'a>) -> bool) {
        match &self.kind {
            _ if !visit(self) => {}
            Kind::For(each) if each.binds(name) => each.collection.visit_unshadowed(name, visit),
            _ => self.children().into_iter().for_each(|child| child.visit_unshadowed(name, visit)),
        }
    }
}

impl<'a> Step<'a> {
    pub fn member(&self) -> Option<&'a str> {
        match &self.kind {
            StepKind::Member(name) => Some(name.text),
            _ => None,
        }
    }

    pub fn is_splat(&self) -> bool {
        matches!(self.kind, StepKind::Splat { .. })
    }

    pub fn index(&self) -> Option<&Expr<'a>> {
        match &self.kind {
            StepKind::Index(index) => Some(index),
            _ => None,
        }
    }
}

/// What a reference takes of a `dynamic` block's iterator.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Key,
    Value,
    Both,
}

impl Dynamic<'_, '_> {
    /// Each use of the iterator: `name.key`, `name.value`, or the name by itself.
    pub fn uses(&self) -> Vec<(Span, Part)> {
        let mut uses = Vec::new();
        self.content.visit_unshadowed(self.iterator, &mut |expr| {
            let Some((_, steps)) = expr.reference().filter(|(name, _)| *name == self.iterator) else { return true };
            let found = match steps.first().map(|step| (step.member(), expr.span.start..step.span.end)) {
                Some((Some("key"), span)) => (span, Part::Key),
                Some((Some("value"), span)) => (span, Part::Value),
                _ => (expr.span.start..expr.span.start + self.iterator.len(), Part::Both),
            };
            // The variable at the start of a reference is visited again by itself.
            if uses.last().is_none_or(|(last, _): &(Span, Part)| last.start != found.0.start) {
                uses.push(found);
            }
            true
        });
        uses
    }

    pub fn uses_key(&self) -> bool {
        self.uses().iter().any(|(_, part)| *part != Part::Value)
    }
}
