//! A plain test has nothing of autotest in it, and so no labels.

use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt, parse_quote};

/// Drops each call of `autotest::label`.
pub(super) struct Unlabelled;

fn is_label(expression: &Expr) -> bool {
    matches!(expression, Expr::Call(call) if call.func.to_token_stream().to_string().replace(' ', "").ends_with("autotest::label"))
}

impl VisitMut for Unlabelled {
    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts.retain(|statement| !matches!(statement, Stmt::Expr(expression, _) if is_label(expression)));
        visit_mut::visit_block_mut(self, block);
    }

    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if is_label(expression) {
            *expression = parse_quote!(());
        }
        visit_mut::visit_expr_mut(self, expression);
    }
}
