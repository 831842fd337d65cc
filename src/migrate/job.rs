//! What a person asked for, as each language gets it.

use std::sync::Arc;

use super::provider::Release;
use super::{Project, Recipe, State};
use crate::diff::{Answers, Upgrade};
use crate::schema::Catalog;

#[derive(Clone, Default)]
pub struct Options {
    /// `--recipe`. With none, the default ones run and the others are only counted.
    pub recipes: Vec<Recipe>,
    /// `--to-version`.
    pub to_version: Option<String>,
    /// The versions that the new schemas describe, where they are known.
    pub releases: Vec<Release>,
    /// `--answers`.
    pub answers: Answers,
    /// `--keep-deprecated`.
    pub keep_deprecated: bool,
    /// `--state`.
    pub state: Option<Arc<State>>,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub project: &'a Project,
    /// `--from`. Without it no upgrade is assumed.
    pub old: Option<&'a Catalog>,
    /// `--to`.
    pub new: Option<&'a Catalog>,
    pub options: &'a Options,
}

impl<'a> Job<'a> {
    /// `None` without `--to`. Without `--from`, the new schema stands beside itself.
    pub fn upgrade(&self) -> Option<Upgrade<'a>> {
        let mut upgrade = Upgrade::answered(self.old.or(self.new)?, self.new?, &self.options.answers);
        upgrade.follows_deprecations = !self.options.keep_deprecated && self.wants(Recipe::Deprecated);
        Some(upgrade)
    }

    /// Whether the sites of `recipe` are of any use, to run or to count. A pass may ask in order to save work;
    /// those that it reports regardless are dropped.
    pub fn wants(&self, recipe: Recipe) -> bool {
        self.options.recipes.is_empty() || self.options.recipes.contains(&recipe)
    }

    /// Whether `recipe` runs, and is not only counted.
    pub fn runs(&self, recipe: Recipe) -> bool {
        if !self.options.recipes.is_empty() {
            return self.options.recipes.contains(&recipe);
        }
        match recipe {
            Recipe::TypedCustomResource => self.old.is_none() && self.has_kinds(),
            Recipe::TransformationsToTransforms | Recipe::YamlToV2 => false,
            _ => true,
        }
    }

    /// Whether `--to` has a Kubernetes kind.
    pub fn has_kinds(&self) -> bool {
        self.new.is_some_and(|new| new.entries().iter().any(|entry| entry.kube.is_some()))
    }
}
