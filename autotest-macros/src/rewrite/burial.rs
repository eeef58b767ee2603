//! Marks where a restart drops parts of the old value, whose destructors must reach no fake.
//!
//! What the restart makes itself, such as a transaction for its recovery, is dropped as usual. This runs on a body that
//! has its points, so that it adds none.

use super::locks::is_place;
use super::shapes::sole_async_block;
use super::tokens::{ends_with, mentions, split_attributes};
use crate::parse::pattern::bindings;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, FnArg, Pat, ReceiverKind, Signature, Stmt, Type, parse_quote};

/// The methods that give a part of their receiver away.
const REMOVALS: [&str; 10] =
    ["take", "replace", "insert", "remove", "swap_remove", "pop", "pop_front", "pop_back", "drain", "split_off"];
/// Those of std's collections that drop items.
const CLEARINGS: [&str; 3] = ["clear", "truncate", "retain"];

/// Like `quote!`, but the user's code cannot name these variables.
macro_rules! hygienic {
    ($($tokens:tt)*) => { quote_spanned!(Span::mixed_site()=> $($tokens)*) };
}

/// A restart, and the methods of its block that it calls on the old value.
#[derive(Default)]
pub(crate) struct Restart {
    /// Each with whether it takes that value.
    methods: Vec<(Ident, bool)>,
}

impl Restart {
    /// `block` has the signature and the body of each function.
    pub(crate) fn of(restart: &Ident, block: &[(&Signature, TokenStream)]) -> Self {
        let mut found = Self::default();
        let mut called = Calls(vec![restart.clone()]);
        while let Some(name) = called.0.pop() {
            if found.includes(&name) {
                continue;
            }
            for (signature, body) in block.iter().filter(|it| it.0.ident == name && it.0.receiver().is_some()) {
                found.methods.push((name.clone(), takes_self(signature)));
                if let Ok(body) = syn::parse2(body.clone()) {
                    called.visit_block(&body);
                }
            }
        }
        found
    }

    fn includes(&self, name: &Ident) -> bool {
        self.methods.iter().any(|method| method.0 == *name)
    }

    /// Rewrites the body if it is of one of these methods, and tells whether it is.
    pub(super) fn mark(&self, signature: &Signature, body: &mut Block) -> bool {
        // Points are held as plain tokens until they are parsed again.
        let parsed = self.includes(&signature.ident).then(|| syn::parse2(body.to_token_stream()));
        let Some(Ok(parsed)) = parsed else { return false };
        *body = parsed;
        let mut swapped = Swapped::default();
        swapped.visit_block(body);
        let old = vec!["self".to_owned()];
        let mut marker = Marker { restart: self, holders: old.clone(), old, swapped: swapped.0 };
        marker.visit_block_mut(body);
        if takes_self(signature) {
            bury_on_leaving(signature, body);
        }
        true
    }
}

fn takes_self(signature: &Signature) -> bool {
    let Some(FnArg::Receiver(receiver)) = signature.inputs.first() else { return false };
    match &receiver.kind {
        ReceiverKind::Reference(..) => false,
        ReceiverKind::Typed(_, ty) => !matches!(**ty, Type::Reference(_)),
        _ => true,
    }
}

/// What is left of `self` is dropped after the first variable of the body. Whoever made the call ends that burial.
fn bury_on_leaving(signature: &Signature, body: &mut Block) {
    let output = signature.output.to_token_stream().to_string();
    let may_run_later = signature.asyncness.is_none() && (output.contains("Future") || mentions(body, "async"));
    let pending = statement(hygienic!(let __pending = ::autotest::__support::PendingBurial;));
    match sole_async_block(body) {
        Some(future) => future.block.stmts.insert(0, pending),
        None if may_run_later => {}
        None => body.stmts.insert(0, pending),
    }
}

fn statement(tokens: TokenStream) -> Stmt {
    Stmt::Expr(Expr::Verbatim(tokens), None)
}

/// An attribute of a statement, such as a `cfg`, would mean something else inside a wrapper.
fn is_plain(expression: &Expr) -> bool {
    split_attributes(expression).0.is_empty()
}

/// The name of the method that this calls on `self`.
fn method_on_self(expression: &Expr) -> Option<&Ident> {
    let is_self = |it: &Expr| matches!(it, Expr::Path(it) if it.path.is_ident("self") || it.path.is_ident("__self"));
    match expression {
        Expr::MethodCall(call) if is_self(&call.receiver) => Some(&call.method),
        Expr::Call(call) if call.args.first().is_some_and(is_self) => match &*call.func {
            Expr::Path(function) if function.path.segments.len() > 1 => Some(&function.path.segments.last()?.ident),
            _ => None,
        },
        _ => None,
    }
}

/// The names of the methods that are called on `self`.
struct Calls(Vec<Ident>);

impl Visit<'_> for Calls {
    fn visit_expr(&mut self, expression: &Expr) {
        self.0.extend(method_on_self(expression).cloned());
        visit::visit_expr(self, expression);
    }
}

/// The variables that `mem::swap` gives what another place held.
#[derive(Default)]
struct Swapped(Vec<String>);

impl Visit<'_> for Swapped {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        fn variable(place: &Expr) -> Option<String> {
            match place {
                Expr::Field(field) => variable(&field.base),
                Expr::Path(path) => path.path.get_ident().map(Ident::to_string).filter(|name| name != "self"),
                _ => None,
            }
        }
        if matches!(&*call.func, Expr::Path(function) if ends_with(&function.path, &["swap"])) {
            let borrowed = |it| if let Expr::Reference(it) = source(it) { variable(&it.expr) } else { None };
            self.0.extend(call.args.iter().filter_map(borrowed));
        }
        visit::visit_expr_call(self, call);
    }
}

fn is_mutable(pattern: &Pat, name: &Ident) -> bool {
    struct Finder<'a>(&'a Ident, bool);
    impl Visit<'_> for Finder<'_> {
        fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
            self.1 |= pattern.ident == *self.0 && pattern.mutability.is_some();
            visit::visit_pat_ident(self, pattern);
        }
    }
    let mut finder = Finder(name, false);
    finder.visit_pat(pattern);
    finder.1
}

/// The expression whose value this passes on, if that is all that it does.
fn passed_on(expression: &Expr) -> Option<&Expr> {
    let is_point = |function: &Expr| matches!(function, Expr::Path(it) if ["passing", "suspending"].iter().any(|name| ends_with(&it.path, &["__support", name])));
    match expression {
        Expr::Paren(inner) => Some(&inner.expr),
        Expr::Try(tried) => Some(&tried.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => Some(&call.receiver),
        Expr::Call(call) if is_point(&call.func) => call.args.last(),
        _ => None,
    }
}

fn source(expression: &Expr) -> &Expr {
    passed_on(expression).map_or(expression, source)
}

struct Marker<'a> {
    restart: &'a Restart,
    /// The variables that may lead to the old value, such as a guard of its lock, and those that own a part of it.
    holders: Vec<String>,
    old: Vec<String>,
    /// Those that get such a part later, in exchange for a new one.
    swapped: Vec<String>,
}

impl Marker<'_> {
    fn touches_old(&self, expression: &Expr) -> bool {
        self.holders.iter().any(|holder| mentions(expression, holder))
    }

    /// Whether it is a call that takes a part out of the old value.
    fn is_removal(&self, expression: &Expr) -> bool {
        let is_swap = |path| ["take", "replace"].iter().any(|name| ends_with(path, &[name]));
        match source(expression) {
            Expr::MethodCall(call) => {
                REMOVALS.iter().any(|name| call.method == name) && self.touches_old(&call.receiver)
            }
            Expr::Call(call) => {
                matches!(&*call.func, Expr::Path(function) if is_swap(&function.path))
                    && call.args.first().is_some_and(|place| self.touches_old(place))
            }
            _ => false,
        }
    }

    fn gives_old(&self, expression: &Expr) -> bool {
        let moved = source(expression);
        self.is_removal(expression) || (is_place(moved) && self.old.iter().any(|owner| mentions(moved, owner)))
    }

    /// Notes the variables that are bound to the `value`, and tells whether they own a part of the old one.
    fn binds(&mut self, pattern: &Pat, value: &Expr) -> bool {
        let names = Vec::from_iter(bindings(pattern).iter().map(ToString::to_string));
        let is_old = self.gives_old(value) || names.iter().any(|name| self.swapped.contains(name));
        let is_holder = self.touches_old(value);
        for (list, belongs) in [(&mut self.old, is_old), (&mut self.holders, is_holder)] {
            list.retain(|name| !names.contains(name));
            list.extend(names.iter().filter(|_| belongs).cloned());
        }
        is_old
    }

    /// Notes the variables that a pattern binds for one `body`, where each that owns a part of the old value gets a `let`.
    fn binds_for(&mut self, pattern: &Pat, value: &Expr, body: Option<&mut Block>) {
        let names = bindings(pattern);
        if self.touches_old(value) {
            self.holders.extend(names.iter().map(ToString::to_string));
        }
        if !self.is_removal(value) || mentions(pattern, "ref") {
            return;
        }
        self.old.extend(names.iter().map(ToString::to_string));
        let Some(body) = body else { return };
        for name in names {
            // The pattern's own `mut` must stay in use.
            let (mutability, usage) =
                is_mutable(pattern, &name).then(|| (quote!(mut), quote!(let _ = &mut #name;))).unzip();
            let own: Vec<Stmt> =
                parse_quote!(#usage #[allow(unused_variables, unused_mut)] let #mutability #name = #name;);
            body.stmts.splice(0..0, own);
        }
    }

    /// The same for each pattern of the expression itself.
    fn note_patterns(&mut self, expression: &mut Expr) {
        match expression {
            Expr::If(syn::ExprIf { cond, then_branch: body, .. }) | Expr::While(syn::ExprWhile { cond, body, .. }) => {
                if let Expr::Let(test) = &**cond {
                    self.binds_for(&test.pat, &test.expr, Some(body));
                }
            }
            Expr::Let(test) => self.binds_for(&test.pat, &test.expr, None),
            Expr::ForLoop(each) => self.binds_for(&each.pat, &each.expr, Some(&mut each.body)),
            Expr::Match(choice) => {
                for arm in &mut choice.arms {
                    let body = if let Expr::Block(body) = &mut *arm.body { Some(&mut body.block) } else { None };
                    self.binds_for(&arm.pat, &choice.expr, body);
                }
            }
            Expr::MethodCall(call) => {
                let closures =
                    call.args.iter().filter_map(|it| if let Expr::Closure(it) = it { Some(it) } else { None });
                for input in closures.flat_map(|closure| &closure.inputs) {
                    self.binds_for(input, &call.receiver, None);
                }
            }
            _ => {}
        }
    }

    fn is_consuming_call(&self, expression: &Expr) -> bool {
        method_on_self(expression).is_some_and(|name| self.restart.methods.contains(&(name.clone(), true)))
    }
}

/// Has the statement that the `value` stands in drop, from then on, as a dead process would.
fn bury_with(value: &mut Expr) {
    *value = Expr::Verbatim(
        hygienic!(::autotest::__support::Burial::during(#value, &::autotest::__support::Burial::begin())),
    );
}

/// Gives the expression a statement of its own, after this `first` one.
fn enclose(first: Option<TokenStream>, expression: &mut Expr) {
    *expression = Expr::Verbatim(hygienic!(({ #first #expression; })));
}

impl VisitMut for Marker<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_block_mut(&mut self, block: &mut Block) {
        for mut next in std::mem::take(&mut block.stmts) {
            let (mut owns_old, mut is_discarded) = (false, false);
            match &next {
                Stmt::Local(syn::Local { pat: Pat::Wild(_), init: Some(init), .. }) => {
                    is_discarded = self.is_removal(&init.expr);
                }
                Stmt::Local(syn::Local { pat, init: Some(init), .. }) => owns_old = self.binds(pat, &init.expr),
                Stmt::Expr(expression, Some(_)) => is_discarded = self.is_removal(expression) && is_plain(expression),
                _ => {}
            }
            self.visit_stmt_mut(&mut next);
            match &mut next {
                Stmt::Local(syn::Local { init: Some(init), .. }) if is_discarded => bury_with(&mut init.expr),
                Stmt::Expr(expression, _) if is_discarded => bury_with(expression),
                _ => {}
            }
            // Variables are dropped last to first.
            let end = owns_old.then(|| statement(hygienic!(let __end = ::autotest::__support::Burial::end();)));
            let begin = owns_old.then(|| statement(hygienic!(let __pending = ::autotest::__support::PendingBurial;)));
            block.stmts.extend(end.into_iter().chain([next]).chain(begin));
        }
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        let awaited = if let Expr::Await(awaited) = &*expression { source(&awaited.base) } else { &*expression };
        let consumes = self.is_consuming_call(awaited) && is_plain(expression);
        let buries = match &*expression {
            Expr::Assign(assignment) => assignment.attrs.is_empty() && self.touches_old(&assignment.left),
            Expr::Call(call) if call.attrs.is_empty() && call.args.len() == 1 => {
                matches!(&*call.func, Expr::Path(it) if ends_with(&it.path, &["drop"])) && self.gives_old(&call.args[0])
            }
            _ => false,
        };
        self.note_patterns(expression);
        visit_mut::visit_expr_mut(self, expression);
        match expression {
            _ if consumes => {
                *expression = Expr::Verbatim(hygienic!(::autotest::__support::Burial::end().after(#expression)))
            }
            // The temporaries of a destructuring assignment are gone before its parts are assigned.
            Expr::Assign(assignment)
                if buries && matches!(*assignment.left, Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_)) =>
            {
                let value = &assignment.right;
                *assignment.right = Expr::Verbatim(
                    hygienic!((#value, ::autotest::__support::std::mem::drop(::autotest::__support::PendingBurial)).0),
                );
                enclose(Some(hygienic!(let __end = ::autotest::__support::Burial::end();)), expression);
            }
            Expr::Assign(assignment) if buries => {
                bury_with(&mut assignment.right);
                enclose(None, expression);
            }
            Expr::Call(call) if buries => bury_with(&mut call.args[0]),
            _ => {}
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Expr(expression, Some(_)) = statement
            && let Expr::MethodCall(call) = &*expression
            && CLEARINGS.iter().any(|name| call.method == name)
            && call.attrs.is_empty()
            && is_place(&call.receiver)
            && self.touches_old(&call.receiver)
        {
            let items = &call.receiver;
            return enclose(
                Some(hygienic!(let __burial = ::autotest::__support::Burial::of_items(&#items);)),
                expression,
            );
        }
        visit_mut::visit_stmt_mut(self, statement);
    }
}
