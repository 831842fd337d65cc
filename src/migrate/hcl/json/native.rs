//! From JSON syntax to native syntax. What no provider's schema bears on, such as a backend, is left out.

use super::template;
use crate::doc::{Kind, Member, Node, NodeId};
use crate::migrate::Span;
use crate::migrate::hcl::requirements::json_members;
use crate::schema::{Catalog, Form, Schema};

#[derive(Default)]
pub struct Native {
    pub text: String,
    pub blocks: Vec<(Span, NodeId)>,
    pub origins: Vec<(usize, Span)>,
}

/// What describes a body: the old schema first, then the new one for what is migrated already.
type Schemas<'a> = Vec<&'a Schema>;

pub fn translate(root: Node, catalogs: [&Catalog; 2]) -> Native {
    let mut native = Native::default();
    for member in json_members(root) {
        let labels = match &*member.name {
            "resource" | "data" | "ephemeral" => 2,
            "provider" | "variable" | "output" | "module" | "check" => 1,
            _ => 0,
        };
        native.top_level(&mut vec![member], labels, catalogs);
    }
    native
}

/// One body, or a list of them.
fn bodies(value: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    value.items().chain([value]).filter(|body| body.kind() == Kind::Map)
}

impl Native {
    fn mark(&mut self, node: Node) {
        self.origins.push((self.text.len(), node.span()));
    }

    /// `header` holds the block's kind and the labels so far.
    fn top_level<'d>(&mut self, header: &mut Vec<Member<'d>>, labels: usize, catalogs: [&Catalog; 2]) {
        let last = header[header.len() - 1].clone();
        if header.len() <= labels {
            for label in json_members(last.value) {
                header.push(label);
                self.top_level(header, labels, catalogs);
                header.pop();
            }
            return;
        }
        let (kind, type_name) = (&*header[0].name, header.get(1).map_or("", |label| &*label.name));
        let id = match kind {
            "resource" => type_name.to_owned(),
            "provider" => format!("provider:{type_name}"),
            _ => format!("{kind}.{type_name}"),
        };
        let schemas: Schemas = catalogs.into_iter().filter_map(|it| it.get(&id)).map(|entry| entry.schema()).collect();
        for body in bodies(last.value) {
            self.mark(last.key);
            self.text += kind;
            header[1..].iter().for_each(|label| self.text += &format!(" {}", template::quoted(&label.name)));
            let start = self.text.len() + 1;
            self.body(kind, body, &schemas, 0);
            self.blocks.push((start..self.text.len() - 1, body.id()));
        }
    }

    /// From the blank before `{` to the line break after `}`.
    fn body(&mut self, kind: &str, body: Node, schemas: &[&Schema], depth: usize) {
        self.text += " {\n";
        for member in json_members(body) {
            let name = &*member.name;
            let field = schemas.iter().find_map(|schema| schema.field(name));
            let inside = |name: &str| -> Schemas {
                schemas.iter().filter_map(|schema| Some(schema.field(name)?.schema.innermost())).collect()
            };
            let has_bodies = bodies(member.value).next().is_some();
            match (kind, name) {
                ("terraform", "required_providers") | ("resource" | "data" | "ephemeral", "lifecycle") => {
                    self.nested(name, &member, &[], depth)
                }
                ("terraform", _) | ("variable" | "output", "description") => {}
                ("dynamic", "content") => self.nested(name, &member, schemas, depth),
                (_, "dynamic") if !schemas.is_empty() => {
                    for block in json_members(member.value) {
                        let header = format!("dynamic {}", template::quoted(&block.name));
                        self.nested(&header, &block, &inside(&block.name), depth);
                    }
                }
                _ if kind != "dynamic" && has_bodies && field.is_some_and(|field| field.form == Form::Block) => {
                    self.nested(name, &member, &inside(name), depth)
                }
                _ => {
                    self.text += &"  ".repeat(depth + 1);
                    self.mark(member.key);
                    self.text += &format!("{name} = ");
                    self.value(member.value, super::is_bare(kind, name));
                    self.text += "\n";
                }
            }
        }
        self.text += &format!("{}}}\n", "  ".repeat(depth));
    }

    fn nested(&mut self, header: &str, member: &Member, schemas: &[&Schema], depth: usize) {
        for body in bodies(member.value) {
            self.text += &"  ".repeat(depth + 1);
            self.mark(member.key);
            self.text += header;
            self.body(header.split(' ').next().unwrap_or(header), body, schemas, depth + 1);
        }
    }

    fn value(&mut self, value: Node, is_bare: bool) {
        self.mark(value);
        match value.kind() {
            Kind::List => {
                self.text += "[";
                for (position, item) in value.items().enumerate() {
                    self.text += if position > 0 { ", " } else { "" };
                    self.value(item, is_bare);
                }
                self.text += "]";
            }
            Kind::Map => {
                self.text += "{";
                for (position, member) in value.written_members().enumerate() {
                    self.text += if position > 0 { ", " } else { " " };
                    self.mark(member.key);
                    self.text += &format!("{} = ", template::quoted(&member.name));
                    self.value(member.value, is_bare);
                }
                self.text += " }";
            }
            Kind::String if is_bare => self.text += &value.text().unwrap_or_default(),
            Kind::String => self.text += &template::expression(&value.text().unwrap_or_default()),
            _ => self.text += value.source(),
        }
    }
}
