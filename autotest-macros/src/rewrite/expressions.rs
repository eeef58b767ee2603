//! Puts points around the calls and awaits of an expression.
//!
//! Types, patterns and constants are never entered.

use super::locks::{Acquisition, may_give_guard};
use super::shapes::{self, acts};
use super::sites::{Sites, remove_parentheses};
use super::statements::{opens_with_point, starts_with_point};
use super::tokens::ends;
use proc_macro2::Span;
use quote::ToTokens;
use syn::{Block, Expr, ExprBinary, ExprBlock, ExprCall, ExprIf, ExprMatch, ExprMethodCall, Pat, Stmt, UnOp, token};

/// What surrounds an expression.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// A point comes next anyway.
    pub is_followed: bool,
    /// A `let` may keep alive what is borrowed here, but not through a function.
    pub is_extending: bool,
}

impl Position {
    pub(super) const OPERAND: Self = Self { is_followed: false, is_extending: false };

    fn followed_if(is_followed: bool) -> Self {
        Self { is_followed, ..Self::OPERAND }
    }

    /// For a part of a value or of a place.
    pub(super) fn part(self) -> Self {
        Self { is_followed: false, ..self }
    }
}

impl Sites {
    /// Rewrites an expression, and sees that a point comes after the call that it ends with.
    pub(super) fn value(&self, expression: &mut Expr, position: Position) {
        if let Expr::Paren(inner) = expression {
            return self.value(&mut inner.expr, position);
        }
        let is_extended = position.is_extending && matches!(expression, Expr::Reference(_));
        if let Some(call) = self.inside(expression, position)
            && !(position.is_followed || is_extended)
        {
            self.pass(expression, call);
        }
    }

    /// Rewrites the parts of an expression. Gives the call that it ends with, which still lacks its point.
    pub(super) fn inside(&self, expression: &mut Expr, position: Position) -> Option<Span> {
        let acquisition = Acquisition::of(expression);
        match expression {
            Expr::Call(call) => return self.call(call, position),
            Expr::MethodCall(call) => {
                let place = self.method_call(call);
                if let Some(acquisition) = acquisition {
                    acquisition.apply(expression);
                }
                return place;
            }
            Expr::Await(awaited) => {
                self.inside(&mut awaited.base, Position::followed_if(true));
                self.suspend(&mut awaited.base, awaited.await_token.span);
                return Some(awaited.await_token.span);
            }
            // The type expected of these operands is only a hint, and a wrapper would demand it. So it goes outside.
            Expr::Reference(borrow) => return self.inside(&mut borrow.expr, position),
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => return self.inside(&mut unary.expr, position),
            Expr::Paren(inner) => return self.inside(&mut inner.expr, position),
            Expr::Assign(assignment) => {
                self.argument(&mut assignment.right);
                self.inside(&mut assignment.left, Position::OPERAND);
            }
            Expr::Binary(binary) => self.binary(binary, position),
            Expr::Let(test) => self.value(&mut test.expr, Position::followed_if(position.is_followed)),
            Expr::If(choice) => self.branches(choice, position, Self::value),
            Expr::Match(choice) => self.arms(choice, position),
            Expr::Block(inner) => self.block(&mut inner.block, position),
            Expr::Unsafe(inner) => self.block(&mut inner.block, position),
            Expr::Async(task) => self.block(&mut task.block, Position::OPERAND),
            Expr::TryBlock(inner) => self.block(&mut inner.block, Position::OPERAND),
            Expr::Closure(closure) if closure.constness.is_none() => self.scope(&mut closure.body, Position::OPERAND),
            Expr::Loop(repeated) => {
                let is_followed = starts_with_point(&repeated.body);
                self.block(&mut repeated.body, Position::followed_if(is_followed));
            }
            Expr::While(repeated) => {
                let after_test = Position::followed_if(position.is_followed && starts_with_point(&repeated.body));
                self.block(&mut repeated.body, Position::followed_if(can_lead(&repeated.cond)));
                self.lead(&mut repeated.cond, after_test);
            }
            Expr::ForLoop(repeated) => {
                self.value(&mut repeated.expr, Position::OPERAND);
                self.block(&mut repeated.body, Position::OPERAND);
            }
            Expr::Macro(_) => self.macro_expression(expression, position),
            other => self.operands(other, position),
        }
        None
    }

    /// Does as [`Self::inside`] for an expression whose value is used, and so may be a guard.
    pub(super) fn inside_used(&self, expression: &mut Expr, position: Position) -> Option<Span> {
        let is_acquisition = may_give_guard(expression);
        let call = self.inside(expression, position);
        if is_acquisition {
            Acquisition::Whole.apply(expression);
        }
        call
    }

    fn operands(&self, expression: &mut Expr, position: Position) {
        let part = |part: &mut Expr| self.value(part, position.part());
        let operand = |operand: &mut Expr| self.value(operand, Position::OPERAND);
        match expression {
            Expr::Array(array) => array.elems.iter_mut().for_each(part),
            Expr::Tuple(tuple) => tuple.elems.iter_mut().for_each(part),
            Expr::Struct(literal) => {
                literal
                    .fields
                    .iter_mut()
                    .map(|field| &mut field.expr)
                    .chain(literal.rest.as_deref_mut())
                    .for_each(part);
            }
            Expr::Range(range) => range.start.iter_mut().chain(&mut range.end).for_each(|bound| part(bound)),
            Expr::Cast(cast) => part(&mut cast.expr),
            Expr::Field(field) => part(&mut field.base),
            Expr::RawAddr(borrow) => part(&mut borrow.expr),
            Expr::Unary(dereference) => part(&mut dereference.expr),
            Expr::Index(indexed) => {
                part(&mut indexed.expr);
                operand(&mut indexed.index);
            }
            Expr::Repeat(array) => operand(&mut array.expr),
            Expr::Try(tried) => operand(&mut tried.expr),
            Expr::Break(exit) => exit.expr.as_deref_mut().into_iter().for_each(operand),
            Expr::Return(exit) => exit.expr.as_deref_mut().into_iter().for_each(operand),
            _ => {}
        }
    }

    fn call(&self, call: &mut ExprCall, position: Position) -> Option<Span> {
        let place = shapes::runs_code(call).then(|| ends(&call.func.to_token_stream()).1);
        if shapes::is_constructor(call) {
            call.args.iter_mut().for_each(|field| self.value(field, position.part()));
        } else if !shapes::is_intrinsic(call) {
            self.value(&mut call.func, Position::OPERAND);
            call.args.iter_mut().for_each(|argument| self.argument(argument));
        }
        place
    }

    fn method_call(&self, call: &mut ExprMethodCall) -> Option<Span> {
        // Nothing can tell a point after `lock()` from one after `lock().unwrap()`, so they share one.
        let only_unwraps = (call.method == "unwrap" || call.method == "expect") && !call.args.iter().any(acts);
        if only_unwraps {
            return self.inside_used(&mut call.receiver, Position::OPERAND).or(Some(call.method.span()));
        }
        if !may_give_guard(&call.receiver) {
            self.value(&mut call.receiver, Position::OPERAND);
        } else if let Some(place) = self.inside_used(&mut call.receiver, Position::OPERAND) {
            self.pass(&mut call.receiver, place);
        }
        call.args.iter_mut().for_each(|argument| self.argument(argument));
        Some(call.method.span())
    }

    /// Rewrites what is handed to a call or an assignment, with a point between its work and theirs.
    fn argument(&self, argument: &mut Expr) {
        if shapes::hides_work(argument) && !shapes::may_hold_closure(argument) {
            let place = ends(&argument.to_token_stream()).1;
            self.inside(argument, Position::followed_if(true));
            self.pass(argument, place);
        } else {
            self.value(argument, Position::OPERAND);
        }
    }

    fn binary(&self, binary: &mut ExprBinary, position: Position) {
        if shapes::is_lazy(&binary.op) {
            self.value(&mut binary.left, Position::followed_if(position.is_followed && can_lead(&binary.right)));
            self.lead(&mut binary.right, Position::followed_if(position.is_followed));
        } else if shapes::assigns(&binary.op) {
            self.value(&mut binary.left, Position::OPERAND);
            self.argument(&mut binary.right);
        } else {
            self.value(&mut binary.left, Position::OPERAND);
            self.value(&mut binary.right, Position::OPERAND);
        }
    }

    fn branches(&self, choice: &mut ExprIf, position: Position, condition: fn(&Self, &mut Expr, Position)) {
        let otherwise = choice.else_branch.as_mut().map(|branch| &mut *branch.1);
        let is_followed_if_false = match &otherwise {
            Some(Expr::If(next)) => can_lead(&next.cond),
            Some(last) => is_scope_with_point(last),
            None => position.is_followed,
        };
        let is_followed = is_followed_if_false && starts_with_point(&choice.then_branch);
        condition(self, &mut choice.cond, Position::followed_if(is_followed));
        self.block(&mut choice.then_branch, position);
        match otherwise {
            Some(Expr::If(next)) => self.branches(next, position, Self::lead),
            Some(last) => self.value(last, position),
            None => {}
        }
    }

    fn arms(&self, choice: &mut ExprMatch, position: Position) {
        let is_followed = choice.arms.iter().all(|arm| is_scope_with_point(&arm.body));
        self.value(&mut choice.expr, Position::followed_if(is_followed));
        for arm in &mut choice.arms {
            if let Pat::Guard(guarded) = &mut arm.pat {
                self.lead(&mut guarded.guard, Position::followed_if(is_followed));
            }
            self.scope(&mut arm.body, position);
        }
    }

    /// Rewrites a condition that has no statement of its own, with a point first: a guard may just have been dropped.
    fn lead(&self, condition: &mut Expr, position: Position) {
        match condition {
            Expr::Let(test) => {
                let is_call = shapes::is_call(&test.expr);
                self.value(&mut test.expr, position);
                if is_call {
                    self.precede(&mut test.expr);
                }
            }
            Expr::Binary(chain) if shapes::is_lazy(&chain.op) => {
                self.lead(&mut chain.left, Position::followed_if(position.is_followed && can_lead(&chain.right)));
                self.lead(&mut chain.right, position);
            }
            other => self.scope(other, position),
        }
    }

    /// Rewrites an expression that drops its own temporaries, so that braces around it change nothing.
    pub(super) fn scope(&self, expression: &mut Expr, position: Position) {
        // Braces that held no point of their own would be warned of.
        if acts(expression) && !matches!(expression, Expr::Block(_)) && !opens_with_point(expression) {
            remove_parentheses(expression);
            let brace_token = token::Brace(ends(&expression.to_token_stream()).0);
            let stmts = vec![Stmt::Expr(std::mem::replace(expression, Expr::PLACEHOLDER), None)];
            *expression =
                Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block: Block { brace_token, stmts } });
        }
        self.value(expression, position);
    }
}

/// Whether [`Sites::lead`] finds a place for its point.
pub(super) fn can_lead(condition: &Expr) -> bool {
    match condition {
        Expr::Let(test) => shapes::is_call(&test.expr),
        Expr::Binary(chain) if shapes::is_lazy(&chain.op) => can_lead(&chain.left),
        other => is_scope_with_point(other),
    }
}

/// Whether [`Sites::scope`] gives it a point at its start.
fn is_scope_with_point(expression: &Expr) -> bool {
    if let Expr::Block(inner) = expression { starts_with_point(&inner.block) } else { acts(expression) }
}
