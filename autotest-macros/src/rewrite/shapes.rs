//! What can be told about an expression from its syntax alone.

use super::tokens::{contains, ends_with, is_punct};
use proc_macro2::{Delimiter, TokenTree};
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, ExprAsync, ExprCall, Item, Macro, Path, Stmt};

/// The functions of the standard library whose result is promoted to a constant, as in `&size_of::<u8>()`.
const PROMOTED: [&[&str]; 9] = [
    &["size_of"],
    &["align_of"],
    &["null"],
    &["null_mut"],
    &["min_value"],
    &["max_value"],
    &["RangeInclusive", "new"],
    &["RawWaker", "new"],
    &["RawWakerVTable", "new"],
];

fn callee(call: &ExprCall) -> Option<&Path> {
    if let Expr::Path(function) = &*call.func { Some(&function.path) } else { None }
}

pub(super) fn callee_name(call: &ExprCall) -> String {
    callee(call).and_then(|path| path.segments.last()).map(|last| last.ident.to_string()).unwrap_or_default()
}

/// Whether this builds a tuple struct or a variant, which only its capital letter tells.
pub(super) fn is_constructor(call: &ExprCall) -> bool {
    callee_name(call).starts_with(char::is_uppercase)
}

/// Whether the call may run code that matters to another thread, or to a crash.
pub(super) fn runs_code(call: &ExprCall) -> bool {
    let is_promoted = callee(call).is_some_and(|path| PROMOTED.iter().any(|names| ends_with(path, names)));
    let only_boxes = is_pinning(call) && matches!(call.args.first(), Some(Expr::Async(_)));
    !(is_constructor(call) || is_promoted || only_boxes)
}

/// Some arguments of the x86 intrinsics are constants.
pub(super) fn is_intrinsic(call: &ExprCall) -> bool {
    callee_name(call).starts_with("_mm")
}

fn is_pinning(call: &ExprCall) -> bool {
    callee(call).is_some_and(|path| ends_with(path, &["Box", "pin"]))
}

/// The async block, boxed or not, that is all there is to a body.
pub(super) fn sole_async_block(body: &mut Block) -> Option<&mut ExprAsync> {
    let [Stmt::Expr(tail, None)] = &mut body.stmts[..] else { return None };
    let future = match tail {
        Expr::Call(call) => is_pinning(call).then(|| call.args.first_mut())??,
        Expr::MethodCall(call) => {
            (call.method == "boxed" || call.method == "boxed_local").then_some(&mut *call.receiver)?
        }
        other => other,
    };
    if let Expr::Async(block) = future { Some(block) } else { None }
}

pub(super) fn is_call(expression: &Expr) -> bool {
    match expression {
        Expr::Call(call) => runs_code(call),
        other => matches!(other, Expr::MethodCall(_)),
    }
}

pub(super) fn is_lazy(operator: &BinOp) -> bool {
    matches!(operator, BinOp::And(_) | BinOp::Or(_))
}

pub(super) fn assigns(operator: &BinOp) -> bool {
    matches!(
        operator,
        BinOp::AddAssign(_)
            | BinOp::SubAssign(_)
            | BinOp::MulAssign(_)
            | BinOp::DivAssign(_)
            | BinOp::RemAssign(_)
            | BinOp::BitXorAssign(_)
            | BinOp::BitAndAssign(_)
            | BinOp::BitOrAssign(_)
            | BinOp::ShlAssign(_)
            | BinOp::ShrAssign(_)
    )
}

/// Whether evaluating it does more than read and build values.
pub(super) fn acts(expression: &Expr) -> bool {
    evaluates(expression, |part| match part {
        Expr::Binary(binary) => assigns(&binary.op),
        Expr::Assign(_) | Expr::Await(_) | Expr::Macro(_) | Expr::Try(_) => true,
        Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => true,
        Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_) => true,
        other => is_call(other),
    })
}

/// Whether something may happen in it after its last point: a call inside a macro, or the drop of a guard.
pub(super) fn hides_work(expression: &Expr) -> bool {
    match expression {
        Expr::Macro(invocation) => has_call(&invocation.mac),
        Expr::Block(inner) => has_locals(&inner.block),
        Expr::If(_) | Expr::Match(_) => evaluates(expression, is_call),
        Expr::Binary(binary) if is_lazy(&binary.op) => evaluates(expression, is_call),
        Expr::Binary(binary) => hides_work(&binary.left) || hides_work(&binary.right),
        Expr::Cast(cast) => hides_work(&cast.expr),
        Expr::Paren(inner) => hides_work(&inner.expr),
        Expr::Reference(borrow) => hides_work(&borrow.expr),
        _ => false,
    }
}

/// Whether it may give a closure, which takes its signature from the function that it is handed to directly.
pub(super) fn may_hold_closure(expression: &Expr) -> bool {
    evaluates(expression, |part| match part {
        Expr::Macro(invocation) => contains(&invocation.mac.tokens, |tokens| is_punct(&tokens[0], '|')),
        other => matches!(other, Expr::Closure(_) | Expr::Async(_)),
    })
}

pub(super) fn has_locals(block: &Block) -> bool {
    block.stmts.iter().any(|statement| matches!(statement, Stmt::Local(_)))
}

fn has_call(invocation: &Macro) -> bool {
    contains(
        &invocation.tokens,
        |tokens| matches!(tokens, [TokenTree::Ident(_), TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Parenthesis),
    )
}

/// Whether any part that is evaluated with the expression passes the test.
fn evaluates(expression: &Expr, test: fn(&Expr) -> bool) -> bool {
    let mut search = Search { test, is_found: false };
    search.visit_expr(expression);
    search.is_found
}

struct Search {
    test: fn(&Expr) -> bool,
    is_found: bool,
}

impl Visit<'_> for Search {
    fn visit_expr(&mut self, expression: &Expr) {
        self.is_found = self.is_found || (self.test)(expression);
        if !self.is_found && !matches!(expression, Expr::Async(_) | Expr::Closure(_) | Expr::Const(_)) {
            visit::visit_expr(self, expression);
        }
    }

    fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
        self.visit_expr(&Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac: statement.mac.clone() }));
    }

    fn visit_item(&mut self, _: &Item) {}
}
