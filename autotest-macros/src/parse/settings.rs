//! The options of `#[autotest(…)]`.

use super::attributes::Helper;
use super::crate_path;
use super::lifetimes::{Rewriter, all_static};
use super::marks::MARKERS;
use super::values::{self, set_once};
use proc_macro2::{Ident, Span};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Error, Expr, GenericArgument, Result, Token};

const ON_BLOCK: [&str; 15] = [
    "start",
    "view",
    "events",
    "runtime",
    "extremes",
    "cases",
    "steps",
    "timeout",
    "concurrent",
    "cancel",
    "simulate",
    "disk_mib",
    "export",
    "crate",
    "T = Type",
];
/// How many calls may overlap, by default and at most.
pub(crate) const GROUP: usize = 3;
const LARGEST_GROUP: usize = 5;
/// A tebibyte.
const MOST_MIB: u64 = 1 << 20;

/// The settings that a block and a law on a free function have in common.
#[derive(Default)]
pub(crate) struct Common {
    pub timeout: Option<u64>,
    pub extremes: Option<&'static str>,
    pub tokio: Option<bool>,
    pub simulate: Option<bool>,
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
            "simulate" => {
                set_once(&mut self.simulate, option, values::word(option, input, &["false", "true"])? == "true")?
            }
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
    pub disk_mib: Option<u64>,
    pub export: Option<()>,
    /// Where these stand, and the most calls in a group.
    pub cancel: Option<Span>,
    pub concurrent: Option<(Span, usize)>,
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
            if MARKERS.iter().any(|marker| marker.0 == name) {
                return Err(Error::new(
                    option.span(),
                    format!("`#[autotest({name})]` belongs on a method, and not on the block"),
                ));
            }
            if name == "power_loss" {
                let message = "`power_loss` belongs beside `restart`: write `#[autotest(restart, power_loss)]` on the \
                               constructor or the method that opens the files";
                return Err(Error::new(option.span(), message));
            }
            if !ON_BLOCK.contains(&name.as_str()) && !name.starts_with(char::is_uppercase) {
                return Err(values::unknown(&option, "autotest", &ON_BLOCK));
            }
            let has_value = input.parse::<Option<Token![=]>>()?.is_some();
            match (has_value, name == "export" || name == "cancel") {
                (false, false) if name != "concurrent" => {
                    return Err(Error::new(option.span(), format!("`{name}` needs a value: `{name} = …`")));
                }
                (true, true) => {
                    return Err(Error::new(option.span(), format!("`{name}` takes no value: write it alone")));
                }
                _ => {}
            }
            match name.as_str() {
                "cancel" => set_once(&mut self.cancel, &option, option.span())?,
                "concurrent" => {
                    let most = if has_value { group_size(input)? } else { GROUP };
                    set_once(&mut self.concurrent, &option, (option.span(), most))?;
                }
                "export" => set_once(&mut self.export, &option, ())?,
                "start" => set_once(&mut self.start, &option, input.parse()?)?,
                "view" => set_once(&mut self.view, &option, input.parse()?)?,
                "events" => set_once(&mut self.events, &option, input.parse()?)?,
                "cases" => set_once(&mut self.cases, &option, values::count(&option, input, values::MOST_CASES)?)?,
                "steps" => set_once(&mut self.steps, &option, values::count(&option, input, values::MOST_STEPS)?)?,
                "disk_mib" => set_once(&mut self.disk_mib, &option, values::count(&option, input, MOST_MIB)?)?,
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
            ("disk_mib", self.disk_mib.map(|mib| mib.to_string())),
            ("timeout", self.common.timeout.map(|millis| format!("\"{millis}ms\""))),
            ("simulate", self.common.simulate.map(|is_on| is_on.to_string())),
            ("extremes", self.common.extremes.map(str::to_owned)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        [&self.start, &self.view, &self.events].into_iter().flatten()
    }
}

fn group_size(input: ParseStream<'_>) -> Result<usize> {
    let (span, size) = (input.span(), input.parse::<syn::LitInt>().and_then(|size| size.base10_parse()));
    let message = format!(
        "`concurrent` takes the most calls that overlap, from 2 to {LARGEST_GROUP}. For one call at a time, leave it out"
    );
    size.ok().filter(|size| (2..=LARGEST_GROUP).contains(size)).ok_or_else(|| Error::new(span, message))
}
