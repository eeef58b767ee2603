//! The `#[test]` of one law: its name, and what every law says about itself.

use super::unlinted;
use crate::parse::attributes::Laws;
use crate::parse::law::Law;
use crate::parse::settings::Common;
use crate::parse::tokens::NEWEST_KEYWORD;
use crate::parse::tokens::snake;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Result;

/// Gives each law of a block, or of a function, a name of its own.
pub(super) struct Names {
    prefix: String,
    /// Each name with the `cfg` that its test is under, as two tests under opposite ones may share a name.
    taken: Vec<(String, String)>,
}

impl Names {
    pub(super) fn new(prefix: String) -> Self {
        Self { prefix, taken: Vec::new() }
    }

    /// The names of an item's laws. `unnamed` gives what follows the prefix where the user gave no name.
    pub(super) fn of(
        &mut self,
        laws: &Laws,
        cfgs: &TokenStream,
        unnamed: impl Fn(&Law) -> String,
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for law in &laws.laws {
            let own = law.terms.name.as_ref().map_or_else(|| unnamed(law), |name| snake(&name.value()));
            let (base, cfgs) = (format!("{}_{own}", self.prefix).trim_matches('_').to_owned(), cfgs.to_string());
            let is_free = |name: &String| {
                !self.taken.iter().any(|taken| taken.0 == *name && (taken.1 == cfgs || law.terms.name.is_none()))
            };
            if let Some(name) = law.terms.name.as_ref().filter(|_| !is_free(&base)) {
                return Err(syn::Error::new(name.span(), "another law here has this name: give each its own"));
            }
            let name = [base.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{base}_{number}")))
                .find(is_free)
                .unwrap_or(base);
            self.taken.push((name.clone(), cfgs));
            names.push(name);
        }
        Ok(names)
    }
}

/// The calls on a `Declaration` that name the law at `position` on its item, and give it the options of every law.
pub(super) fn about(laws: &Laws, names: &[String], position: usize) -> TokenStream {
    let (law, name) = (&laws.laws[position], &names[position]);
    let (cases, steps, faults) = (law.terms.cases.iter(), law.terms.steps.iter(), law.terms.faults.iter());
    let simulate = law.terms.simulate.iter();
    let should_fail = law.given("should_fail").map(|_| quote!(.should_fail()));
    let (tokens, are_below): (Vec<_>, Vec<_>) =
        laws.replays.iter().map(|(token, below)| (token, *below == position)).unzip();
    let (neighbours, place) = (
        names.iter().filter(|other| *other != name),
        quote_spanned!(law.span=> (::autotest::__support::std::file!(), ::autotest::__support::std::line!())),
    );
    quote! {
        .named(#name, ::core::module_path!(), #place, &[#(#neighbours),*])
        #(.cases(#cases))* #(.steps(#steps as usize))* #(.faults(#faults))* #(.simulate(#simulate))* #should_fail #(.replay(#tokens, #are_below))*
    }
}

/// Statements that apply the settings which blocks and free functions share.
pub(super) fn settings(common: &Common) -> TokenStream {
    let (timeout, extremes, tokio) = (
        common.timeout.iter(),
        common.extremes.iter().map(|word| Ident::new(&(word[..1].to_uppercase() + &word[1..]), Span::call_site())),
        common.tokio.iter(),
    );
    let simulate = common.simulate.iter();
    quote! {
        #(__plan.settings.simulate = ::core::option::Option::Some(#simulate);)*
        #(__plan.settings.timeout = ::core::option::Option::Some(::core::time::Duration::from_millis(#timeout));)*
        #(__plan.settings.extremes = ::autotest::__support::Extremes::#extremes;)*
        #(__plan.settings.tokio = #tokio;)*
    }
}

/// Stands before the name of each law in a test binary, which is how `cargo autotest` tells laws from other tests.
const MARK: &str = "\0autotest law\0";

pub(super) fn test(name: &Ident, law: &Law, attributes: &TokenStream, body: &TokenStream) -> TokenStream {
    let (conditions, unlinted) = (&law.conditions, unlinted());
    quote! {
        #[cfg(all(test #(, #conditions)*))]
        #attributes
        #[::core::prelude::v1::test]
        #unlinted
        fn #name() {
            use ::autotest::__support::probing::*;
            ::autotest::__support::hooks!();
            ::autotest::__support::test(
                ::core::concat!(#MARK, ::core::module_path!(), "::", ::core::stringify!(#name), "\0"),
                || { #body },
            );
        }
    }
}

pub(super) fn ident(name: &str) -> Ident {
    let name = if syn::parse_str::<Ident>(name).is_ok() && name != NEWEST_KEYWORD {
        name.to_owned()
    } else {
        format!("law_{}", name.replace(|char: char| !char.is_ascii_alphanumeric(), "_"))
    };
    Ident::new(&name, Span::call_site())
}
