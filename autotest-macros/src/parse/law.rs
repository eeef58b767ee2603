//! One law attribute.

use super::attributes::Helper;
use super::mirroring;
use super::pattern::Pattern;
use super::settings::Common;
use super::values::{self, set_once};
use proc_macro2::{Ident, Span, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, LitStr, Result, Token};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Invariant,
    Transitions,
    Ensures,
    NeverPanics,
    Idempotent,
    Monotonic,
    Conserves,
    Atomic,
    Never,
    Within,
    Eventually,
    Confluent,
    Linearizable,
    Mirrors,
    Lawful,
    Property,
}

/// Each law's name, an example of it, and the options that are its own.
const KINDS: [(Kind, &str, &str, &[&str]); 16] = [
    (Kind::Invariant, "invariant", "(|s| s.len <= s.capacity)", &[]),
    (Kind::Transitions, "transitions", "(|s| s.status, Open => Paid | Void)", &[]),
    (Kind::Ensures, "ensures", "(|old, new| new.len > old.len)", &[]),
    (Kind::NeverPanics, "never_panics", "", &[]),
    (Kind::Idempotent, "idempotent", "", &["redelivered"]),
    (Kind::Monotonic, "monotonic", "(|s| s.version)", &["decreasing", "strict", "per_key"]),
    (Kind::Conserves, "conserves", "(|s| s.total)", &["tolerance"]),
    (Kind::Atomic, "atomic", "", &[]),
    (Kind::Never, "never", "(Cancelled(id) => Shipped(id))", &["before", "unless", "settle", "horizon"]),
    (Kind::Within, "within", "(\"60s\", Opened(id) => Closed(id))", &["unless", "settle", "horizon", "one_each"]),
    (Kind::Eventually, "eventually", "(Queued(id) => Done(id))", &["unless", "settle", "horizon", "one_each"]),
    (Kind::Confluent, "confluent", "", &["over"]),
    (Kind::Linearizable, "linearizable", "", &[]),
    (Kind::Mirrors, "mirrors", "(Vec<u8>)", &[]),
    (Kind::Lawful, "lawful", "(Eq, Ord, Hash, Clone)", &[]),
    (Kind::Property, "property", "", &[]),
];
const SHARED: [&str; 9] = ["name", "when", "only", "except", "cases", "steps", "faults", "simulate", "should_fail"];
const FLAGS: [&str; 6] = ["should_fail", "redelivered", "one_each", "decreasing", "strict", "per_key"];

impl Kind {
    pub(crate) fn named(name: &str) -> Option<Self> {
        KINDS.iter().find(|kind| kind.1 == name).map(|kind| kind.0)
    }

    pub(crate) fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub(crate) fn is_about_events(self) -> bool {
        matches!(self, Self::Never | Self::Within | Self::Eventually)
    }
}

/// What a law says in its parentheses.
#[derive(Default)]
pub(crate) struct Terms {
    /// The closure or path that it is about.
    pub subject: Option<Expr>,
    /// The edges of `transitions`, or the patterns of an event law.
    pub arrows: Vec<(Pattern, Option<Pattern>)>,
    pub limit: Option<u64>,
    /// The model of `mirrors`, and the traits of `lawful`.
    pub model: Option<syn::Type>,
    pub traits: Vec<Ident>,
    pub name: Option<LitStr>,
    pub when: Option<Expr>,
    pub only: Option<Vec<Ident>>,
    pub except: Option<Vec<Ident>>,
    pub cases: Option<u64>,
    pub steps: Option<u64>,
    pub faults: Option<bool>,
    pub tolerance: Option<Expr>,
    pub over: Option<Ident>,
    pub before: Option<Pattern>,
    pub unless: Option<Pattern>,
    pub settle: Option<Expr>,
    pub horizon: Option<u64>,
    /// Settings, which only a law on a free function may carry.
    pub simulate: Option<bool>,
    pub common: Common,
    /// The options and flags that were given.
    given: Vec<Ident>,
}

pub(crate) struct Law {
    pub kind: Kind,
    pub span: Span,
    pub conditions: Vec<TokenStream>,
    pub tokens: TokenStream,
    pub terms: Terms,
}

impl Law {
    pub(crate) fn parse(kind: Kind, helper: &Helper) -> Result<Self> {
        let (tokens, conditions) = (helper.arguments()?, helper.conditions.clone());
        let mut law = Self { kind, span: helper.span(), conditions, tokens: tokens.clone(), terms: Terms::default() };
        let parse_all = |input: ParseStream<'_>| {
            while !input.is_empty() {
                law.parse_term(input)?;
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        parse_all.parse2(tokens)?;
        law.check()?;
        Ok(law)
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(self.span, message)
    }

    /// The option or flag of this name, if it was given.
    pub(crate) fn given(&self, name: &str) -> Option<&Ident> {
        self.terms.given.iter().find(|given| *given == name)
    }

    /// Fails if one of the `options` was given.
    pub(crate) fn refuse(&self, options: &[&str], why: &str) -> Result<()> {
        options
            .iter()
            .find_map(|name| self.given(name))
            .map_or(Ok(()), |option| Err(Error::new(option.span(), format!("`{option}` {why}"))))
    }

    /// Fails if it carries a setting that belongs to the type.
    pub(crate) fn refuse_settings(&self) -> Result<()> {
        let is_setting = |name: String| {
            ["timeout", "extremes", "runtime", "crate"].contains(&name.as_str()) || name.starts_with(char::is_uppercase)
        };
        let setting = self.terms.given.iter().find(|given| is_setting(given.to_string()));
        setting.map_or(Ok(()), |name| {
            Err(Error::new(
                name.span(),
                format!("`{name}` holds for the type: write `#[autotest({name} = …)]` on the block"),
            ))
        })
    }

    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        [&self.terms.subject, &self.terms.when, &self.terms.tolerance, &self.terms.settle].into_iter().flatten()
    }

    fn usage(&self) -> String {
        format!("write it as in `#[{}{}]`", self.kind.name(), KINDS[self.kind as usize].2)
    }

    fn parse_term(&mut self, input: ParseStream<'_>) -> Result<()> {
        let ahead = input.fork();
        if let Ok(word) = Ident::parse_any(&ahead) {
            let (name, is_alone) = (word.to_string(), ahead.is_empty() || ahead.peek(Token![,]));
            let is_pair = ahead.peek(Token![=]) && !ahead.peek(Token![=>]) && !ahead.peek(Token![==]);
            let is_lowercase = name.starts_with(char::is_lowercase);
            let is_known = SHARED.contains(&name.as_str()) || KINDS.iter().any(|kind| kind.3.contains(&name.as_str()));
            let may_be_subject = self.wants_subject() || self.wants_model();
            let is_list = ahead.peek(syn::token::Paren) && is_lowercase;
            if is_pair || is_list || (is_alone && (is_known || (is_lowercase && !may_be_subject))) {
                return self.parse_option(input);
            }
        }
        if self.wants_model() {
            self.terms.model = Some(mirroring::model(input)?);
            return Ok(());
        }
        if self.kind == Kind::Lawful {
            self.terms.traits.push(mirroring::lawful_trait(input)?);
            return Ok(());
        }
        let (span, wants_subject, terms) = (input.span(), self.wants_subject(), &mut self.terms);
        if wants_subject {
            let subject = input.parse()?;
            if !is_function(&subject) {
                return Err(Error::new_spanned(
                    subject,
                    format!("expected a closure, or a path such as `Self::total`: {}", self.usage()),
                ));
            }
            terms.subject = Some(subject);
        } else if self.kind == Kind::Within && terms.limit.is_none() {
            terms.limit = Some(values::millis(input)?);
        } else if self.kind == Kind::Transitions || (self.kind.is_about_events() && terms.arrows.is_empty()) {
            let first = input.parse()?;
            terms.arrows.push((first, input.parse::<Option<Token![=>]>>()?.map(|_| input.parse()).transpose()?));
        } else {
            return Err(Error::new(span, format!("this is one argument too many: {}", self.usage())));
        }
        Ok(())
    }

    fn wants_subject(&self) -> bool {
        self.terms.subject.is_none()
            && !self.kind.is_about_events()
            && !matches!(
                self.kind,
                Kind::NeverPanics | Kind::Linearizable | Kind::Mirrors | Kind::Lawful | Kind::Property
            )
    }

    fn wants_model(&self) -> bool {
        self.kind == Kind::Mirrors && self.terms.model.is_none()
    }

    fn parse_option(&mut self, input: ParseStream<'_>) -> Result<()> {
        let (option, terms) = (Ident::parse_any(input)?, &mut self.terms);
        let (name, known) = (option.to_string(), [KINDS[self.kind as usize].3, &SHARED].concat());
        terms.given.push(option.clone());
        if !known.contains(&name.as_str()) {
            let is_setting = input.parse::<Token![=]>().is_ok() && terms.common.parse(&option, input)?;
            return if is_setting { Ok(()) } else { Err(values::unknown(&option, self.kind.name(), &known)) };
        }
        let misspelt = |form: &str| Error::new(option.span(), format!("write this option as `{name}{form}`"));
        if FLAGS.contains(&name.as_str()) {
            return if input.is_empty() || input.peek(Token![,]) { Ok(()) } else { Err(misspelt("")) };
        }
        if name == "only" || name == "except" {
            let names =
                names(input).ok().filter(|names| !names.is_empty()).ok_or_else(|| misspelt("(deposit, withdraw)"))?;
            return set_once(if name == "only" { &mut terms.only } else { &mut terms.except }, &option, names);
        }
        input.parse::<Token![=]>().map_err(|_| misspelt(" = …"))?;
        match name.as_str() {
            "name" => set_once(&mut terms.name, &option, input.parse().map_err(|_| misspelt(" = \"books_balance\""))?),
            "when" => set_once(&mut terms.when, &option, input.parse()?),
            "cases" => set_once(&mut terms.cases, &option, values::count(&option, input, values::MOST_CASES)?),
            "steps" => set_once(&mut terms.steps, &option, values::count(&option, input, values::MOST_STEPS)?),
            "faults" => {
                set_once(&mut terms.faults, &option, values::word(&option, input, &["false", "true"])? == "true")
            }
            "simulate" => {
                set_once(&mut terms.simulate, &option, values::word(&option, input, &["false", "true"])? == "true")
            }
            "tolerance" => set_once(&mut terms.tolerance, &option, input.parse()?),
            "over" => set_once(&mut terms.over, &option, input.parse().map_err(|_| misspelt(" = argument"))?),
            "before" => set_once(&mut terms.before, &option, input.parse()?),
            "unless" => set_once(&mut terms.unless, &option, input.parse()?),
            "settle" => set_once(&mut terms.settle, &option, input.parse()?),
            _ => set_once(&mut terms.horizon, &option, values::millis(input)?),
        }
    }

    fn check(&self) -> Result<()> {
        let terms = &self.terms;
        let all_are_arrows = !terms.arrows.is_empty() && terms.arrows.iter().all(|arrow| arrow.1.is_some());
        let is_whole = match self.kind {
            Kind::Invariant | Kind::Ensures | Kind::Monotonic | Kind::Conserves => terms.subject.is_some(),
            Kind::Transitions | Kind::Within | Kind::Eventually => all_are_arrows,
            Kind::Mirrors => terms.model.is_some(),
            Kind::Lawful => !terms.traits.is_empty(),
            Kind::Never => !terms.arrows.is_empty(),
            Kind::NeverPanics
            | Kind::Idempotent
            | Kind::Atomic
            | Kind::Confluent
            | Kind::Linearizable
            | Kind::Property => true,
        };
        if !is_whole {
            return Err(self.error(format!("this law is not complete: {}", self.usage())));
        }
        if self.kind == Kind::Never && all_are_arrows {
            self.refuse(&["before"], "goes with a single pattern, as in `#[never(Shipped(id), before = Paid(id))]`")?;
        } else if self.kind == Kind::Never && terms.before.is_none() {
            self.refuse(&["unless"], "cancels what an earlier event began, so it needs `A => B` or `before = A`")?;
        }
        match &terms.name {
            Some(name) if super::tokens::snake(&name.value()).is_empty() => {
                Err(Error::new(name.span(), "a law's name needs a letter or a digit"))
            }
            _ => Ok(()),
        }
    }
}

fn names(input: ParseStream<'_>) -> Result<Vec<Ident>> {
    let list;
    syn::parenthesized!(list in input);
    Ok(Punctuated::<Ident, Token![,]>::parse_terminated(&list)?.into_iter().collect())
}

/// Whether the expression is a closure or a path.
pub(crate) fn is_function(expression: &Expr) -> bool {
    match expression {
        Expr::Group(group) => is_function(&group.expr),
        _ => matches!(expression, Expr::Closure(_) | Expr::Path(_)),
    }
}

/// The closure that the expression is, also where a `macro_rules` has wrapped it.
pub(crate) fn as_closure(expression: &Expr) -> Option<&syn::ExprClosure> {
    match expression {
        Expr::Group(group) => as_closure(&group.expr),
        Expr::Closure(closure) => Some(closure),
        _ => None,
    }
}
