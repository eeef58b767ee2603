//! The options of `#[autotest(…)]`.

use super::attributes::Helper;
use super::crate_path;
use super::lifetimes::{Rewriter, all_static};
use super::values::{self, set_once};
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, GenericArgument, Result, Token};

const ON_BLOCK: [&str; 11] =
    ["start", "view", "events", "runtime", "extremes", "cases", "steps", "timeout", "export", "crate", "T = Type"];
const ON_METHOD: [&str; 3] = ["skip", "operation", "clock"];

/// The settings that a block and a law on a free function have in common.
#[derive(Default)]
pub(crate) struct Common {
    pub timeout: Option<u64>,
    pub extremes: Option<&'static str>,
    pub tokio: Option<bool>,
    /// What the type and const parameters stand for.
    pub generics: Vec<(Ident, GenericArgument)>,
}

impl Common {
    /// False if the option is not one of these.
    pub(super) fn parse(&mut self, option: &Ident, input: ParseStream<'_>) -> Result<bool> {
        match option.to_string().as_str() {
            "timeout" => {
                let (span, millis) = (input.span(), values::millis(input)?);
                set_once(
                    &mut self.timeout,
                    option,
                    Some(millis)
                        .filter(|&millis| millis > 0)
                        .ok_or(Error::new(span, "`timeout` must be more than zero"))?,
                )?;
            }
            "extremes" => set_once(&mut self.extremes, option, values::word(option, input, &["fail", "warn", "off"])?)?,
            // It was read before the attributes were taken off, as it says which are ours.
            "crate" => drop(crate_path::value(input)?),
            "runtime" => set_once(&mut self.tokio, option, values::word(option, input, &["tokio"])? == "tokio")?,
            name if name.starts_with(char::is_uppercase) => {
                self.generics.push((option.clone(), all_static(&input.parse()?, Rewriter::visit_generic_argument_mut)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

#[derive(Default)]
pub(crate) struct Settings {
    pub start: Option<Expr>,
    pub view: Option<Expr>,
    pub events: Option<Expr>,
    pub cases: Option<u64>,
    pub steps: Option<u64>,
    pub export: Option<()>,
    pub common: Common,
}

impl Settings {
    pub(crate) fn of(helpers: &[Helper]) -> Result<Self> {
        let mut settings = Self::default();
        for helper in helpers.iter().filter(|helper| helper.name == "autotest") {
            (|input: ParseStream<'_>| settings.parse(input)).parse2(helper.arguments()?)?;
        }
        Ok(settings)
    }

    fn parse(&mut self, input: ParseStream<'_>) -> Result<()> {
        while !input.is_empty() {
            let option = Ident::parse_any(input)?;
            let name = option.to_string();
            if ON_METHOD.contains(&name.as_str()) {
                return Err(Error::new(
                    option.span(),
                    format!("`#[autotest({name})]` belongs on a method, and not on the block"),
                ));
            }
            if !ON_BLOCK.contains(&name.as_str()) && !name.starts_with(char::is_uppercase) {
                return Err(values::unknown(&option, "autotest", &ON_BLOCK));
            }
            match (input.parse::<Option<Token![=]>>()?, name == "export") {
                (None, false) => {
                    return Err(Error::new(option.span(), format!("`{name}` needs a value: `{name} = …`")));
                }
                (Some(_), true) => return Err(Error::new(option.span(), "`export` takes no value: write it alone")),
                _ => {}
            }
            match name.as_str() {
                "export" => set_once(&mut self.export, &option, ())?,
                "start" => set_once(&mut self.start, &option, input.parse()?)?,
                "view" => set_once(&mut self.view, &option, input.parse()?)?,
                "events" => set_once(&mut self.events, &option, input.parse()?)?,
                "cases" => set_once(&mut self.cases, &option, values::count(&option, input, values::MOST_CASES)?)?,
                "steps" => set_once(&mut self.steps, &option, values::count(&option, input, values::MOST_STEPS)?)?,
                _ => drop(self.common.parse(&option, input)?),
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        match &self.start {
            Some(Expr::Closure(closure)) if !closure.inputs.is_empty() => Err(Error::new_spanned(
                &closure.inputs,
                "`start` takes a closure without arguments, or a generator such as `gens::from_fn(…)`",
            )),
            _ => Ok(()),
        }
    }

    /// Each setting in a form that is equal where two blocks agree.
    pub(crate) fn spellings(&self) -> Vec<(&'static str, String)> {
        let code =
            |expression: &Option<Expr>| expression.as_ref().map(|expression| expression.to_token_stream().to_string());
        let all = [
            ("start", code(&self.start)),
            ("view", code(&self.view)),
            ("events", code(&self.events)),
            ("cases", self.cases.map(|cases| cases.to_string())),
            ("steps", self.steps.map(|steps| steps.to_string())),
            ("timeout", self.common.timeout.map(|millis| format!("\"{millis}ms\""))),
            ("extremes", self.common.extremes.map(str::to_owned)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        [&self.start, &self.view, &self.events].into_iter().flatten()
    }
}

/// What `#[autotest(…)]` says of a method.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Marker {
    Skip,
    Operation,
    Clock,
}

impl Marker {
    pub(crate) fn of(helpers: &[Helper]) -> Result<Option<Self>> {
        let mut marker = None;
        for helper in helpers.iter().filter(|helper| helper.name == "autotest") {
            let arguments: TokenStream = helper.arguments()?;
            let Some(position) =
                ON_METHOD.iter().position(|word| *word == arguments.to_string().trim_end_matches([',', ' ']))
            else {
                let message = "on a method, write `#[autotest(skip)]`, `#[autotest(operation)]` or `#[autotest(clock)]`. Settings go on the block";
                return Err(Error::new_spanned(&helper.meta, message));
            };
            if marker.replace([Self::Skip, Self::Operation, Self::Clock][position]).is_some() {
                return Err(helper.error("a method takes one of `skip`, `operation` and `clock`"));
            }
        }
        Ok(marker)
    }
}
