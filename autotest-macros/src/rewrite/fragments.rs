//! Parses an item so that printing it again keeps its meaning.

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ImplItemFn, Item};

/// What one of the attributes stands on.
pub(super) enum Target {
    /// A free function, or a method with a body.
    Function(Box<ImplItemFn>),
    Other(Box<Item>),
}

impl Target {
    /// `None` if it does not parse, which the compiler explains better.
    pub(super) fn parse(item: &TokenStream) -> Option<Self> {
        if let Ok(mut function) = syn::parse2(item.clone()) {
            Ungroup.visit_impl_item_fn_mut(&mut function);
            return Some(Self::Function(Box::new(function)));
        }
        let mut item = syn::parse2(item.clone()).ok()?;
        Ungroup.visit_item_mut(&mut item);
        Some(Self::Other(Box::new(item)))
    }
}

/// An expression from a macro's input, made fit to be printed again.
pub(super) fn ungrouped(mut expression: Expr) -> Expr {
    Ungroup.visit_expr_mut(&mut expression);
    expression
}

/// The compiler ignores the invisible group around an `$expr` once a macro has printed it, so `$sum * 2` would change
/// its value. Without the group, syn prints parentheses where they are needed.
struct Ungroup;

impl VisitMut for Ungroup {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        while let Expr::Group(group) = expression
            && group.attrs.is_empty()
        {
            *expression = std::mem::replace(&mut group.expr, Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}
