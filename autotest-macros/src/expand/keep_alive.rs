//! Keeps what only laws use from warning as dead code in a build without tests.
//!
//! A law may also name things that exist only in tests, so its expressions cannot simply be compiled there. Each name
//! gets a stand-in in an outer scope, which the real one shadows if it exists.

use super::block::Scope;
use super::method::Method;
use super::unlinted;
use crate::parse::attributes::Laws;
use crate::parse::item::{Block, Member};
use crate::parse::law::{Kind, as_closure};
use crate::parse::pattern::bindings;
use crate::parse::settings::{Marker, Settings};
use crate::parse::signature::Signature;
use crate::parse::tokens;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, parse_quote};

/// The expressions in the attributes of an item.
#[derive(Default)]
pub(super) struct Users {
    /// Each with how many of its closure's parameters are states.
    expressions: Vec<(Expr, usize)>,
    /// The methods that only the tests are meant to call.
    marked: Vec<Ident>,
}

impl Users {
    pub(super) fn of(settings: &Settings, laws: &Laws, methods: &[Method<'_>]) -> Self {
        let mut users = Self::default();
        users.expressions.extend(settings.start.iter().map(|start| (start.clone(), 0)));
        users
            .expressions
            .extend(settings.view.iter().chain(&settings.events).map(|expression| (expression.clone(), 1)));
        users.add_laws(laws, true);
        for method in methods {
            let has_state = method.function.signature.receiver().is_some()
                && crate::parse::attributes::cfgs(&method.function.attributes).is_empty();
            users.add_laws(&method.laws, has_state);
            users.add_signature(&method.signature, has_state);
            users
                .marked
                .extend((method.marker == Some(Marker::Clock)).then(|| method.function.signature.ident.clone()));
        }
        users
    }

    pub(super) fn of_function(laws: &Laws, signature: &Signature) -> Self {
        let mut users = Self::default();
        users.add_laws(laws, false);
        users.add_signature(signature, false);
        users
    }

    fn add_laws(&mut self, laws: &Laws, has_state: bool) {
        for law in &laws.laws {
            for expression in law.expressions() {
                let is = |option: &Option<Expr>| option.as_ref().is_some_and(|other| std::ptr::eq(other, expression));
                let states = match law.kind {
                    _ if !has_state
                        || !law.conditions.is_empty()
                        || is(&law.terms.settle)
                        || is(&law.terms.tolerance) =>
                    {
                        0
                    }
                    Kind::Ensures if is(&law.terms.subject) => 2,
                    _ => 1,
                };
                self.expressions.push((expression.clone(), states));
            }
        }
    }

    fn add_signature(&mut self, signature: &Signature, has_state: bool) {
        let withs = signature.parameters.iter().flatten().filter_map(|parameter| parameter.with.as_ref());
        let states = |expression| usize::from(has_state && as_closure(expression).is_some());
        self.expressions
            .extend(signature.requires.iter().chain(withs).map(|expression| (expression.clone(), states(expression))));
    }

    /// Lets the block's own methods be unused where the attributes name them.
    pub(super) fn spare_methods(&self, block: &mut Block) {
        let named: Vec<Ident> =
            self.expressions.iter().flat_map(|user| tokens::identifiers(&user.0)).map(|found| found.0).collect();
        for member in &mut block.members {
            if let Member::Function(function) = member
                && named.iter().chain(&self.marked).any(|name| *name == function.signature.ident)
            {
                function.attributes.push(parse_quote!(#[cfg_attr(not(test), allow(dead_code))]));
            }
        }
    }

    pub(super) fn mentions(&self, scope: &Scope) -> TokenStream {
        // The types that stand for generics are often fakes, which exist only in tests.
        self.mention(scope.aliases().is_empty().then(|| scope.ty.to_token_stream()))
    }

    pub(super) fn free_mentions(&self) -> TokenStream {
        self.mention(None)
    }

    fn mention(&self, state: Option<TokenStream>) -> TokenStream {
        let mut finder = Finder::default();
        for (expression, states) in &self.expressions {
            let states = if state.is_some() { *states } else { 0 };
            let parameters = as_closure(expression).into_iter().flat_map(|closure| &closure.inputs).take(states);
            finder.states = parameters
                .filter(|pat| matches!(pat, syn::Pat::Ident(_) | syn::Pat::Type(_)))
                .flat_map(bindings)
                .collect();
            match expression {
                Expr::Path(function) if states > 0 && let_name(&function.path).is_some() => {
                    finder.states = vec![format_ident!("__state")];
                    let arguments = vec![quote!(__state); states];
                    finder.visit_expr_mut(&mut parse_quote!(#function(#(#arguments),*)));
                }
                _ => finder.visit_expr_mut(&mut expression.clone()),
            }
        }
        if finder.uses.is_empty() {
            return TokenStream::new();
        }
        let (unlinted, Finder { stand_ins, methods, uses, .. }, state) =
            (unlinted(), finder, state.unwrap_or(quote!(())));
        let stand_ins = stand_ins.iter().map(|stand_in| &stand_in.1);
        quote! {
            #[cfg(not(test))]
            #unlinted
            const _: () = {
                #(#stand_ins)*
                trait __StandIns { #(fn #methods(&self) {})* }
                impl<T> __StandIns for &T {}
                fn __uses(__state: &#state) {
                    use self::*;
                    #(#uses)*
                }
            };
        }
    }
}

/// The name of a path that is one lowercase word.
fn let_name(path: &syn::Path) -> Option<&Ident> {
    path.get_ident().filter(|name| name.to_string().starts_with(char::is_lowercase))
}

#[derive(Default)]
struct Finder {
    /// The names that the present closure gives to states.
    states: Vec<Ident>,
    stand_ins: Vec<(Ident, TokenStream)>,
    methods: Vec<Ident>,
    uses: Vec<TokenStream>,
}

impl Finder {
    /// The expression over `__state`, if it is a literal, a state, a field of one or a reference to that.
    fn simple(&self, expression: &Expr) -> Option<TokenStream> {
        match expression {
            Expr::Lit(literal) => Some(literal.to_token_stream()),
            Expr::Path(path) => {
                path.path.get_ident().filter(|name| self.states.contains(name)).map(|_| quote!(__state))
            }
            Expr::Field(syn::ExprField { base, member, .. }) => self.simple(base).map(|base| quote!(#base.#member)),
            Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => {
                self.simple(expr).map(|inner| quote!(&#inner))
            }
            _ => None,
        }
    }

    fn add(&mut self, name: &Ident, stand_in: TokenStream, usage: TokenStream) {
        if self.stand_ins.iter().all(|known| known.0 != *name) {
            self.stand_ins.push((name.clone(), stand_in));
            self.uses.push(quote!(let _ = #usage;));
        }
    }
}

impl VisitMut for Finder {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        match &*expression {
            Expr::Call(call) => {
                let name = if let Expr::Path(function) = &*call.func { let_name(&function.path) } else { None };
                if let (Some(name), Some(arguments)) =
                    (name, call.args.iter().map(|argument| self.simple(argument)).collect::<Option<Vec<_>>>())
                    && !arguments.is_empty()
                {
                    let parameters = arguments.iter().map(|_| quote!(_: impl Sized));
                    self.add(name, quote!(fn #name(#(#parameters),*) {}), quote!(#name(#(#arguments),*)));
                }
            }
            Expr::MethodCall(call)
                if call.args.is_empty()
                    && call.turbofish.is_none()
                    && matches!(&*call.receiver, Expr::Path(_))
                    && self.simple(&call.receiver).is_some()
                    && !self.methods.contains(&call.method) =>
            {
                let method = &call.method;
                self.methods.push(method.clone());
                self.uses.push(quote!(let _ = __state.#method();));
            }
            Expr::Path(path) => {
                if let Some(name) = path
                    .path
                    .get_ident()
                    .filter(|name| name.to_string().len() > 1 && !name.to_string().contains(char::is_lowercase))
                {
                    self.add(name, quote!(const #name: () = ();), quote!(&#name));
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}
