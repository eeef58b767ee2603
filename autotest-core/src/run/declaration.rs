//! A law as the user wrote it.

use super::{Law, Scope};
use crate::plan::{Plan, Predicate};
use crate::sketch::LawSketch;
use crate::tape::token;
use std::any::Any;
use std::sync::Arc;

/// What a kind of law demands, in the words of a report.
#[derive(Debug, PartialEq)]
pub(crate) struct Axis {
    pub name: &'static str,
    pub law: &'static str,
    pub consequence: &'static str,
    /// It demands only that no call panics.
    pub is_about_panics: bool,
}

/// What a law is called and where it stands, and the options that every law has.
#[derive(Debug, Clone)]
pub(crate) struct About {
    pub axis: &'static Axis,
    pub name: String,
    pub module: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub cases: Option<u64>,
    pub steps: Option<usize>,
    pub should_fail: bool,
    pub faults: bool,
    pub simulate: Option<bool>,
    /// The tokens pasted on the law's item, each with whether it stands below this law.
    pub replays: Vec<(String, bool)>,
    /// The names of the other laws on that item.
    pub neighbours: &'static [&'static str],
}

impl About {
    /// What tokens call the law.
    pub(crate) fn id(&self) -> u32 {
        token::law_id(self.module, &self.name)
    }
}

/// The terms of a law. Those that the builder can refine have a type with a name, and the others are closures.
pub(crate) trait Rule: Any + Send + Sync {
    /// Makes the law, with nothing counted yet, or says why it cannot judge this type.
    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String>;

    fn needs_a_clock(&self) -> bool {
        false
    }
}

impl<L: Law + 'static, F: Fn(&Plan) -> Result<L, String> + Send + Sync + 'static> Rule for F {
    fn law(&self, plan: &Plan) -> Result<Box<dyn Law>, String> {
        Ok(Box::new(self(plan)?))
    }
}

pub struct Declaration {
    pub(crate) about: About,
    pub(crate) scope: Scope,
    /// Whether one of its expressions names an argument of the method.
    pub(crate) reads_arguments: bool,
    pub(crate) when: Option<Predicate>,
    pub(crate) rule: Box<dyn Rule>,
    /// Present if its failures can be written as plain tests.
    pub(crate) sketch: Option<&'static LawSketch>,
}

impl Declaration {
    pub(crate) fn new(axis: &'static Axis, rule: impl Rule) -> Self {
        let about = About {
            axis,
            name: String::new(),
            module: "",
            file: "",
            line: 0,
            cases: None,
            steps: None,
            should_fail: false,
            faults: true,
            simulate: None,
            replays: Vec::new(),
            neighbours: &[],
        };
        Self {
            about,
            scope: Scope::Block { only: Vec::new(), except: Vec::new() },
            reads_arguments: false,
            when: None,
            rule: Box::new(rule),
            sketch: None,
        }
    }

    /// Its terms, if it is a law of that kind.
    pub(crate) fn terms<R: Rule>(&mut self) -> Option<&mut R> {
        (&mut *self.rule as &mut dyn Any).downcast_mut()
    }

    /// `neighbours` are the names of the other laws on its item.
    pub fn named(
        mut self,
        name: &str,
        module: &'static str,
        place: (&'static str, u32),
        neighbours: &'static [&'static str],
    ) -> Self {
        self.about = About { name: name.to_owned(), module, file: place.0, line: place.1, neighbours, ..self.about };
        self
    }

    /// `owner` is the method's trait, or nothing.
    pub fn on_method(self, name: &'static str, owner: &'static str) -> Self {
        Self { scope: Scope::Method { name, owner }, ..self }
    }

    pub fn sketched(self, sketch: &'static LawSketch) -> Self {
        Self { sketch: Some(sketch), ..self }
    }

    pub fn reading_arguments(self) -> Self {
        Self { reads_arguments: true, ..self }
    }

    pub fn only(mut self, names: &[&str]) -> Self {
        if let Scope::Block { only, .. } = &mut self.scope {
            only.extend(names.iter().map(ToString::to_string));
        }
        self
    }

    pub fn except(mut self, names: &[&str]) -> Self {
        if let Scope::Block { except, .. } = &mut self.scope {
            except.extend(names.iter().map(ToString::to_string));
        }
        self
    }

    pub fn when(self, holds: impl Fn(&dyn Any, &dyn Any) -> bool + Send + Sync + 'static) -> Self {
        Self { when: Some(Arc::new(holds)), ..self }
    }

    pub fn cases(mut self, cases: u64) -> Self {
        self.about.cases = Some(cases);
        self
    }

    pub fn steps(mut self, steps: usize) -> Self {
        self.about.steps = Some(steps);
        self
    }

    pub fn should_fail(mut self) -> Self {
        self.about.should_fail = true;
        self
    }

    pub fn faults(mut self, are_on: bool) -> Self {
        self.about.faults = are_on;
        self
    }

    pub fn simulate(mut self, is_on: bool) -> Self {
        self.about.simulate = Some(is_on);
        self
    }

    /// `is_below`: the token stands below this law, and not below another on its item.
    pub fn replay(mut self, token: &str, is_below: bool) -> Self {
        self.about.replays.push((token.to_owned(), is_below));
        self
    }
}
