//! Puts a point before each statement of a block.

use super::expressions::{Position, can_lead};
use super::shapes::{acts, has_locals};
use super::sites::Sites;
use super::tokens::{mentions, split_attributes};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Attribute, Block, Expr, Stmt};

impl Sites {
    /// Rewrites a block inside a body. One that only gives a value needs no point of its own.
    pub(super) fn block(&self, block: &mut Block, position: Position) {
        match (is_idle(block), &mut block.stmts[..]) {
            (true, [Stmt::Expr(tail, None)]) => self.value(tail, position),
            _ => self.statements(block, position),
        }
    }

    /// Goes backwards, as a statement needs to know whether a point follows it.
    pub(super) fn statements(&self, block: &mut Block, position: Position) {
        let mut is_followed = position.is_followed && !has_locals(block);
        let mut reversed = Vec::new();
        for mut statement in std::mem::take(&mut block.stmts).into_iter().rev() {
            if !is_code(&statement) || (is_followed && only_binds(&statement)) {
                reversed.push(statement);
                continue;
            }
            let (attributes, code) = split_attributes(&statement);
            let (shared, takes_point) = (shared_with_point(&attributes), admits_point(&attributes));
            let has_point = first_expression(&statement).is_some_and(opens_with_point);
            let before = (takes_point && !has_point).then(|| self.point_before(&code, &shared));
            let last_call = self.statement(&mut statement, Position { is_followed, ..position });
            reversed.extend(last_call.filter(|_| !is_followed).map(|call| self.point_after(call, &shared)));
            reversed.push(statement);
            reversed.extend(before);
            is_followed = takes_point && !attributes.iter().any(is_conditional);
        }
        block.stmts = reversed.into_iter().rev().collect();
    }

    /// Gives the call that the statement ends with. That call stays bare, so `unused_must_use` still sees it.
    fn statement(&self, statement: &mut Stmt, position: Position) -> Option<Span> {
        match statement {
            Stmt::Local(local) => {
                let init = local.init.as_mut()?;
                if let Some((_, otherwise)) = &mut init.diverge {
                    self.value(otherwise, Position::OPERAND);
                }
                self.inside_used(&mut init.expr, Position { is_extending: true, ..position })
            }
            Stmt::Expr(expression, Some(_)) => self.inside(expression, Position { is_extending: false, ..position }),
            Stmt::Expr(tail, None) => {
                let may_diverge = matches!(tail, Expr::Call(_) | Expr::MethodCall(_) | Expr::Await(_));
                self.value(tail, position);
                if may_diverge && let Expr::Verbatim(wrapped) = tail {
                    *wrapped = quote!(#[allow(unreachable_code)] #wrapped);
                }
                None
            }
            Stmt::Macro(_) => {
                self.macro_statement(statement);
                None
            }
            Stmt::Item(_) => None,
        }
    }
}

/// Whether the first thing that the block does, once rewritten, is to pass a point.
pub(super) fn starts_with_point(block: &Block) -> bool {
    let first = block.stmts.iter().find(|statement| is_code(statement));
    !is_idle(block) && first.is_some_and(|statement| split_attributes(statement).0.is_empty())
}

fn is_idle(block: &Block) -> bool {
    matches!(&block.stmts[..], [Stmt::Expr(tail, None)] if !acts(tail))
}

/// Items, stray semicolons and the hint of a type that `async_trait` adds do nothing at run time.
fn is_code(statement: &Stmt) -> bool {
    match statement {
        Stmt::Item(_) => false,
        Stmt::Expr(Expr::Verbatim(tokens), _) => !tokens.is_empty(),
        Stmt::Expr(Expr::If(hint), _) => !matches!(&*hint.cond, Expr::Let(test) if mentions(&test.pat, "__ret")),
        _ => true,
    }
}

fn only_binds(statement: &Stmt) -> bool {
    let Stmt::Local(local) = statement else { return false };
    local.init.as_ref().is_none_or(|init| init.diverge.is_none() && matches!(*init.expr, Expr::Path(_) | Expr::Lit(_)))
}

fn first_expression(statement: &Stmt) -> Option<&Expr> {
    match statement {
        Stmt::Local(local) => local.init.as_ref().map(|init| &*init.expr),
        Stmt::Expr(expression, _) => Some(expression),
        Stmt::Item(_) | Stmt::Macro(_) => None,
    }
}

/// Whether the expression gets a point at its start from its own parts.
pub(super) fn opens_with_point(expression: &Expr) -> bool {
    match expression {
        Expr::Block(inner) => starts_with_point(&inner.block),
        Expr::Unsafe(inner) => starts_with_point(&inner.block),
        Expr::Loop(repeated) => starts_with_point(&repeated.body),
        Expr::While(repeated) => can_lead(&repeated.cond),
        Expr::Paren(inner) => opens_with_point(&inner.expr),
        _ => false,
    }
}

/// A point is compiled only where its statement is, as a `#[cfg]` may turn the statement before it into the tail.
fn shared_with_point(attributes: &[Attribute]) -> TokenStream {
    let shared = attributes.iter().filter(|it| it.path().is_ident("cfg") || it.path().is_ident("allow"));
    quote!(#(#shared)*)
}

/// Not where the statement is known to be unreachable, or where its condition cannot be copied.
fn admits_point(attributes: &[Attribute]) -> bool {
    let hides_condition = |attribute: &Attribute| attribute.path().is_ident("cfg_attr") && is_conditional(attribute);
    !attributes.iter().any(|attribute| mentions(attribute, "unreachable_code") || hides_condition(attribute))
}

fn is_conditional(attribute: &Attribute) -> bool {
    mentions(attribute, "cfg")
}
