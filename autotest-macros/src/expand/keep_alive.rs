//! Keeps the imports and helpers that only our attributes use from warning as unused.
//!
//! A law may also name things that exist only in tests, so its expressions cannot simply be compiled in other builds.
//! Each name is mentioned in a way that compiles whether it exists or not.

use super::unlinted;
use crate::parse::attributes::Helper;
use crate::parse::item::{Block, Function, Member};
use crate::parse::law::as_closure;
use crate::parse::pattern::bindings;
use crate::parse::tokens;
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Expr, parse_quote};

/// The type of what these give depends on where it goes, so a call does not compile alone.
const INFERRED: [&str; 5] = ["into", "try_into", "as_ref", "borrow", "parse"];

/// All that a block's attributes need: its own methods may be unused where they name them, and the rest is mentioned.
pub(super) fn block(block: &mut Block) -> TokenStream {
    let on_functions = block.functions().map(attributes_of).collect::<TokenStream>();
    let attributes = [spelling(&block.helpers), on_functions].into_iter().collect::<TokenStream>();
    let named: Vec<Ident> = tokens::identifiers(&attributes).into_iter().map(|found| found.0).collect();
    for member in &mut block.members {
        if let Member::Function(function) = member
            && (named.contains(&function.signature.ident) || function.helpers.iter().any(is_for_tests))
        {
            function.attributes.push(parse_quote!(#[cfg_attr(not(test), allow(dead_code))]));
        }
    }
    names(attributes)
}

/// Whether it marks a method that only tests may call.
fn is_for_tests(helper: &Helper) -> bool {
    let mentions = |word| tokens::mentions(&helper.meta, &Ident::new(word, Span::call_site()));
    helper.name == "autotest" && (mentions("clock") || mentions("restart"))
}

pub(super) fn attributes_of(function: &Function) -> TokenStream {
    spelling(function.helpers.iter().chain(function.parameter_helpers.iter().flatten()))
}

fn spelling<'a>(helpers: impl IntoIterator<Item = &'a Helper>) -> TokenStream {
    let metas = helpers.into_iter().map(|helper| &helper.meta);
    quote!(#(#metas,)*)
}

/// Imports each free name in the tokens. A stand-in in another namespace lets that succeed where there is none.
pub(super) fn names(tokens: TokenStream) -> TokenStream {
    let mut names = Names::default();
    names.find(tokens);
    let (Names { types, values }, unlinted) = (names, unlinted());
    // A bare name also finds a `macro_rules`, and is ambiguous if an attribute has that name too. `self::` does not.
    quote! {
        #unlinted
        const _: () = {
            mod __types {
                use super::*;
                #(fn #types() {} use self::#types as _;)*
            }
            mod __values {
                use super::*;
                #(enum #values {} use self::#values as _;)*
            }
        };
    }
}

/// Free names, by where to look for them. Modules count as types, and imported macros are found with the values.
#[derive(Default)]
struct Names {
    types: Vec<Ident>,
    values: Vec<Ident>,
}

impl Names {
    fn find(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let marks = |from: usize| -> String {
            let mark = |token: &TokenTree| if let TokenTree::Punct(punct) = token { punct.as_char() } else { ' ' };
            tokens.iter().skip(from).take(2).map(mark).collect()
        };
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (at.checked_sub(2).map(marks).unwrap_or_default(), marks(at + 1));
            match token {
                TokenTree::Group(group) => self.find(group.stream()),
                TokenTree::Ident(_) if before == "::" || (before.ends_with('.') && before != "..") => {}
                TokenTree::Ident(name) if tokens::is_free_name(name) => {
                    let (name, text) = (tokens::at_call_site(name), name.to_string());
                    for (known, applies) in [
                        (&mut self.types, after == "::" || text.starts_with(char::is_uppercase)),
                        (&mut self.values, after != "::"),
                    ] {
                        if applies && !known.contains(&name) {
                            known.push(name.clone());
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// Calls the methods of other blocks that these functions of a state call on it. A trait stands in for missing ones.
pub(super) fn methods<'a>(block: &Block, functions: impl Iterator<Item = &'a Expr>) -> TokenStream {
    let mut finder = MethodFinder::default();
    for function in functions {
        if let Some(closure) = as_closure(function) {
            // A third parameter is a result.
            finder.states.clear();
            for state in closure.inputs.iter().take(2) {
                if matches!(state, syn::Pat::Ident(_) | syn::Pat::Type(_)) {
                    finder.states.append(&mut bindings(state));
                }
            }
            finder.visit_expr(&closure.body);
        } else if let Expr::Path(syn::ExprPath { path, .. }) = function
            && let [owner, method] = Vec::from_iter(&path.segments)[..]
            && owner.ident == "Self"
        {
            finder.add(&method.ident);
        }
    }
    let mut methods = finder.methods;
    methods.retain(|method| block.functions().all(|function| function.signature.ident != *method));
    let (ty, (generics, _, bounds)) = (&block.header.self_ty, block.header.generics.split_for_impl());
    if methods.is_empty() || tokens::mentions(&quote!(#generics #bounds), &Ident::new("Self", Span::call_site())) {
        return TokenStream::new();
    }
    let unlinted = unlinted();
    quote! {
        #[cfg(not(test))]
        #unlinted
        const _: () = {
            trait __StandIns { #(fn #methods(&self) {})* }
            impl<T> __StandIns for &T {}
            fn __calls #generics(__state: &#ty) #bounds {
                #(let _ = __state.#methods();)*
            }
        };
    }
}

#[derive(Default)]
struct MethodFinder {
    /// The names that the present closure gives to states.
    states: Vec<Ident>,
    methods: Vec<Ident>,
}

impl MethodFinder {
    fn add(&mut self, method: &Ident) {
        if !self.methods.contains(method) && INFERRED.iter().all(|name| method != name) {
            self.methods.push(method.clone());
        }
    }
}

impl Visit<'_> for MethodFinder {
    // The names in a nested item are not the closure's.
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if let Expr::Path(receiver) = &*call.receiver
            && self.states.iter().any(|state| receiver.path.is_ident(state))
            && call.args.is_empty()
            && call.turbofish.is_none()
        {
            self.add(&call.method);
        }
        visit::visit_expr_method_call(self, call);
    }
}
