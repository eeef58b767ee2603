//! The patterns of `transitions` and of the event laws.

use super::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, Result, Token, parse_quote_spanned};

#[derive(Clone)]
pub(crate) struct Pattern {
    pub text: String,
    pat: Pat,
    guard: Option<Expr>,
}

impl Parse for Pattern {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let pat = Pat::parse_multi_with_leading_vert(input)?;
        let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
        Ok(Self::new(pat, guard))
    }
}

/// The names that a pattern binds. Those that begin with a capital are variants or constants.
pub(crate) fn bindings(pat: &Pat) -> Vec<Ident> {
    struct Finder(Vec<Ident>);
    impl Visit<'_> for Finder {
        // What a constant binds is its own.
        fn visit_expr_const(&mut self, _: &syn::ExprConst) {}

        fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
            if !pat.ident.to_string().starts_with(char::is_uppercase) && !self.0.contains(&pat.ident) {
                self.0.push(pat.ident.clone());
            }
            visit::visit_pat_ident(self, pat);
        }
    }
    let mut finder = Finder(Vec::new());
    finder.visit_pat(pat);
    finder.0
}

/// Writes `Pending` as `Pending { .. }`. A misspelt variant is then an error, and not a binding that matches everything.
struct Variants;

impl VisitMut for Variants {
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}

    fn visit_pat_mut(&mut self, pat: &mut Pat) {
        visit_mut::visit_pat_mut(self, pat);
        if let Pat::Ident(syn::PatIdent { ident, subpat: None, .. }) = pat {
            let name = ident.to_string();
            if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) {
                *pat = Pat::Verbatim(quote::quote_spanned!(ident.span()=> #ident { .. }));
            }
        }
    }
}

impl Pattern {
    fn new(pat: Pat, guard: Option<Expr>) -> Self {
        let condition = guard.as_ref().map(|guard| format!(" if {}", tokens::text(guard)));
        Self { text: tokens::text(&pat) + &condition.unwrap_or_default(), pat, guard }
    }

    /// A pattern that matches nothing.
    pub(crate) fn nothing() -> Self {
        let span = proc_macro2::Span::call_site();
        Self {
            text: String::new(),
            pat: parse_quote_spanned!(span=> _),
            guard: Some(parse_quote_spanned!(span=> false)),
        }
    }

    pub(crate) fn alternatives(&self) -> Vec<Self> {
        match &self.pat {
            Pat::Or(or) => or.cases.iter().map(|pat| Self::new(pat.clone(), self.guard.clone())).collect(),
            _ => vec![self.clone()],
        }
    }

    pub(crate) fn bindings(&self) -> Vec<Ident> {
        bindings(&self.pat)
    }

    /// A `match` on what the reference `subject` refers to. Bindings are references.
    pub(crate) fn matching(&self, subject: &TokenStream, then: &TokenStream, otherwise: &TokenStream) -> TokenStream {
        let (mut pat, guard) = (self.pat.clone(), self.guard.iter());
        Variants.visit_pat_mut(&mut pat);
        // Literals and constants do not match through a reference.
        let star = self.bindings().is_empty().then(|| quote!(*));
        quote!(match #star #subject { #pat #(if #guard)* => #then, _ => #otherwise })
    }
}
