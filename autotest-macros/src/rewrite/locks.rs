//! Calls that may take one of std's locks, which a crash must not poison.

use super::shapes;
use proc_macro2::{Ident, Span};
use quote::{quote, quote_spanned};
use syn::visit::{self, Visit};
use syn::{Expr, ExprMethodCall, UnOp};

/// How such a call is handed to the engine, which goes by its types.
pub(super) enum Acquisition {
    /// It has no receiver or that is a place, so a closure can make the whole call.
    Whole,
    /// Its receiver is computed, and stays outside as it may hold temporaries. This is the probe for its kind of lock.
    OfValue(&'static str),
}

impl Acquisition {
    /// Must be asked before the expression has points.
    pub(super) fn of(expression: &Expr) -> Option<Self> {
        let Expr::MethodCall(ExprMethodCall { attrs, receiver, method, turbofish: None, args, .. }) = expression else {
            return None;
        };
        let probe = match method.to_string().as_str() {
            _ if !args.is_empty() || !attrs.is_empty() => return None,
            "lock" | "try_lock" => "mutex",
            "write" | "try_write" => "rw_lock",
            _ => return None,
        };
        match &**receiver {
            Expr::Call(_) | Expr::MethodCall(_) | Expr::Try(_) => Some(Self::OfValue(probe)),
            place => is_place(place).then_some(Self::Whole),
        }
    }

    pub(super) fn apply(self, expression: &mut Expr) {
        match (self, &mut *expression) {
            (Self::OfValue(probe), Expr::MethodCall(ExprMethodCall { receiver, .. })) => {
                let probe = Ident::new(probe, Span::call_site());
                **receiver = Expr::Verbatim(quote_spanned! {Span::mixed_site()=>
                    (match #receiver { __lock => ::autotest::__support::MaybeLock::of(&__lock).#probe(__lock) })
                });
            }
            // The closure starts and ends with our tokens, so that in any edition it borrows no more than the place.
            (_, call) => *call = Expr::Verbatim(quote!(::autotest::__support::acquiring(|| { #call }).into_inner())),
        }
    }
}

/// Whether it calls a function without arguments, which may give the guard of a static lock.
///
/// Its value must be used, as a closure would hide that the function never returns.
pub(super) fn may_give_guard(expression: &Expr) -> bool {
    let Expr::Call(call) = expression else { return false };
    // `Location::caller` means another place inside a closure.
    let is_other = ["new", "default", "caller"].contains(&shapes::callee_name(call).as_str());
    call.args.is_empty() && call.attrs.is_empty() && is_place(&call.func) && shapes::runs_code(call) && !is_other
}

/// Whether it names a variable or a part of one, and means the same inside a closure.
pub(super) fn is_place(expression: &Expr) -> bool {
    match expression {
        Expr::Path(_) => true,
        Expr::Field(field) => is_place(&field.base),
        Expr::Paren(inner) => is_place(&inner.expr),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)) && is_place(&unary.expr),
        Expr::Index(indexed) => {
            let mut index = Exits::default();
            index.visit_expr(&indexed.index);
            !index.are_possible && is_place(&indexed.expr)
        }
        _ => false,
    }
}

/// Finds what may leave or suspend the enclosing function.
#[derive(Default)]
struct Exits {
    are_possible: bool,
}

impl Visit<'_> for Exits {
    fn visit_expr(&mut self, expression: &Expr) {
        self.are_possible |=
            matches!(expression, Expr::Await(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_));
        visit::visit_expr(self, expression);
    }

    fn visit_macro(&mut self, _: &syn::Macro) {
        self.are_possible = true;
    }
}
