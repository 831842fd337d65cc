//! The shape of a function or a method, which is alike in every language.

use super::context::{Context, Field};
use crate::projection::{DefId, Kind, Language, Member, Token, Type};
use crate::schema::Side;

pub struct Call<'c> {
    pub id: DefId,
    /// Quoted.
    pub token: String,
    /// None if it takes one object of arguments.
    pub parameters: Option<Vec<Parameter<'c>>>,
    pub returns: Returns<'c>,
}

pub struct Parameter<'c> {
    pub member: &'c Member,
    pub name: String,
    /// Neither it nor any after it is required.
    pub may_be_left_out: bool,
}

#[derive(Clone, Copy)]
pub enum Returns<'c> {
    Nothing,
    /// The function's own result type.
    Result,
    /// An object type that is declared apart.
    Object(&'c Type),
    /// On the wire, the only property of an object.
    Single(&'c Type),
}

impl<'c> Context<'c> {
    /// The functions among `defs` that are no methods.
    pub fn functions<'d>(&'c self, defs: &'d [DefId]) -> impl Iterator<Item = Call<'c>> + use<'c, 'd> {
        defs.iter().filter_map(|&id| match &self.graph[id].kind {
            Kind::Function(token) if !token.is_method => Some(self.call(id, token)),
            _ => None,
        })
    }

    /// A resource's methods, each with an identifier that none of its properties has.
    pub fn methods(&'c self, resource: DefId, properties: &[Field<'_>], reserved: &[&str]) -> Vec<(String, Call<'c>)> {
        let methods = self.graph[resource].token().map_or(&[][..], |token| &token.methods);
        let names: Vec<&str> = methods.iter().map(|(name, _)| name.as_str()).collect();
        let taken: Vec<&str> = properties.iter().map(|field| &*field.name).chain(reserved.iter().copied()).collect();
        let identifiers = names.iter().map(|name| self.language.member(name)).collect();
        let named = self.language.members(&names, identifiers, &taken).into_iter().zip(methods);
        named
            .filter_map(|(name, (_, id))| Some((self.as_key(name), self.call(*id, self.graph[*id].token()?))))
            .collect()
    }

    pub fn call(&self, id: DefId, token: &Token) -> Call<'c> {
        let def = &self.graph[id];
        let returns = match &def.result {
            Some(ty @ Type::Named(named)) if matches!(self.graph[*named].kind, Kind::Object) => Returns::Object(ty),
            Some(ty) => Returns::Single(ty),
            None if def.has_result_type() => Returns::Result,
            None => Returns::Nothing,
        };
        let mut inputs: Vec<&Member> = def.members_on(Side::Input).collect();
        let parameters = (inputs.is_empty() || !token.positional.is_empty()).then(|| {
            inputs.sort_by_key(|input| token.positional.iter().position(|it| *it == input.name).unwrap_or(usize::MAX));
            let names = self.language.parameters(&Vec::from_iter(inputs.iter().map(|input| input.name.as_str())));
            let needed = inputs.iter().rposition(|input| input.required).map_or(0, |last| last + 1);
            let parameter = |(at, (member, name))| Parameter { member, name, may_be_left_out: at >= needed };
            inputs.into_iter().zip(names).enumerate().map(parameter).collect()
        });
        Call { id, token: self.quoted(&token.token), parameters, returns }
    }

    /// The only property of a method's result, if the package wants that in place of the result.
    pub fn lifted(&self, call: &Call<'_>, outputs: Vec<Field<'c>>) -> Option<Field<'c>> {
        let section = if self.language == Language::TypeScript { "nodejs" } else { self.language.name() };
        let is_wanted =
            self.package(call.id).setting(section, "liftSingleValueMethodReturns").is_some_and(|it| it == true);
        <[Field<'c>; 1]>::try_from(outputs).ok().filter(|_| is_wanted).map(|[only]| only)
    }
}
