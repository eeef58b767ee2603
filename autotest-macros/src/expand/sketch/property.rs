//! The definition of a property, without what it asks of autotest.

use super::Context;
use super::labels::Unlabelled;
use crate::parse::item::Function;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt, parse_quote};

/// Has an assumption that fails end the function.
struct Plain;

/// The path and the arguments, if the statement is a call of a function.
fn call(statement: &Stmt) -> Option<(String, Vec<&Expr>)> {
    let Stmt::Expr(Expr::Call(call), Some(_)) = statement else { return None };
    Some((call.func.to_token_stream().to_string().replace(' ', ""), call.args.iter().collect()))
}

impl VisitMut for Plain {
    fn visit_block_mut(&mut self, block: &mut Block) {
        for statement in &mut block.stmts {
            if let Some((path, arguments)) = call(statement)
                && let ("assume" | "autotest::assume", [condition]) = (path.as_str(), &arguments[..])
            {
                *statement = parse_quote!(if !(#condition) { return __autotest_pass; });
            }
        }
        visit_mut::visit_block_mut(self, block);
    }

    // A `return` in these would not end the property.
    fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}
    fn visit_expr_async_mut(&mut self, _: &mut syn::ExprAsync) {}
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

pub(super) fn definition(function: &Function) -> Option<String> {
    let (signature, body) = (&function.signature, function.body.to_token_stream());
    let mut body: Block = syn::parse2(body.clone()).ok().filter(|_| !body.to_string().contains("__autotest"))?;
    Unlabelled.visit_block_mut(&mut body);
    Plain.visit_block_mut(&mut body);
    Context::default().code(&quote!(#signature #body))
}
