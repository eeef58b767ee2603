//! Whether a method only hands its work to another function, where its own points can show nothing.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::{Block, Expr, Stmt};

/// Methods of std by which a body does the work itself: it takes a lock, or makes one atomic operation.
const OWN_WORK: [&str; 14] = [
    "lock",
    "read",
    "write",
    "try_lock",
    "borrow",
    "borrow_mut",
    "load",
    "store",
    "swap",
    "compare_exchange",
    "send",
    "push",
    "pop",
    "clear",
];
/// Those that only pass a value on.
const ADAPTERS: [&str; 9] = ["unwrap", "expect", "ok", "clone", "cloned", "copied", "into", "len", "is_empty"];

/// The call that says so of its operation.
pub(super) fn mark(body: &TokenTree) -> Option<TokenStream> {
    let TokenTree::Group(braces) = body else { return None };
    let last_line = quote_spanned!(braces.span_close()=> ::core::line!());
    hands_on(body).then(|| quote!(.handing_on(#last_line)))
}

fn hands_on(body: &TokenTree) -> bool {
    let block = syn::parse2::<Block>(body.clone().into());
    matches!(block.as_ref().map(|block| &block.stmts[..]), Ok([Stmt::Expr(only, _)]) if calls_in(only).is_some_and(|calls| calls > 0))
}

/// How many functions a chain of calls hands work to. `None` for any other expression, or one that works by itself.
fn calls_in(expression: &Expr) -> Option<usize> {
    match expression {
        Expr::Path(_) => Some(0),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::Await(syn::ExprAwait { base: inner, .. })
        | Expr::Try(syn::ExprTry { expr: inner, .. }) => calls_in(inner),
        Expr::Call(call) => match &*call.func {
            Expr::Path(path) if ["Ok", "Some"].iter().any(|name| path.path.is_ident(name)) => {
                calls_in(call.args.first()?)
            }
            _ => Some(1),
        },
        Expr::MethodCall(call) => {
            let name = call.method.to_string();
            let is_own_work = OWN_WORK.contains(&name.as_str()) || name.starts_with("fetch_");
            Some(calls_in(&call.receiver).filter(|_| !is_own_work)? + usize::from(!ADAPTERS.contains(&name.as_str())))
        }
        _ => None,
    }
}
