//! An expression that never divides by a literal zero must never divide by zero.

use super::peers;
use crate::readings::verdict;
use Expr::{Add, Div, Int};
use autotest::prelude::*;
use chaos_theory::Source;
use proptest::{arbitrary::any, prop_oneof, strategy::Strategy};
use quickcheck::{Arbitrary, Gen};

/// The peers need a limit to end their recursion.
const DEPTH: u32 = 5;

#[derive(Debug, Clone, PartialEq, Generate)]
enum Expr {
    Int(i32),
    Add(Box<Expr>, Box<Expr>),
    Div(Box<Expr>, Box<Expr>),
}

type Operator = fn(Box<Expr>, Box<Expr>) -> Expr;

impl Expr {
    fn has_literal_zero_divisor(&self) -> bool {
        let (Add(left, right) | Div(left, right)) = self else { return false };
        (matches!(self, Div(..)) && **right == Int(0))
            || left.has_literal_zero_divisor()
            || right.has_literal_zero_divisor()
    }

    fn value(&self) -> Option<i32> {
        match self {
            Int(number) => Some(*number),
            Add(left, right) => Some(left.value()?.wrapping_add(right.value()?)),
            Div(left, right) => match right.value()? {
                0 => None,
                divisor => Some(left.value()?.wrapping_div(divisor)),
            },
        }
    }

    /// Variant 0 is a number, and the others are operators.
    fn operation(variant: usize, left: Self, right: Self) -> Self {
        (if variant == 1 { Add as Operator } else { Div })(left.into(), right.into())
    }
}

fn holds((expr,): &(Expr,)) -> bool {
    expr.has_literal_zero_divisor() || expr.value().is_some()
}

#[property]
fn by_autotest(expr: Expr) -> bool {
    verdict(holds(&(expr,)))
}

#[test]
fn by_proptest() {
    let expr = any::<i32>().prop_map(Int).prop_recursive(DEPTH, 64, 2, |inner| {
        let operands = (inner.clone(), inner);
        prop_oneof![
            operands.clone().prop_map(|(left, right)| Add(left.into(), right.into())),
            operands.prop_map(|(left, right)| Div(left.into(), right.into())),
        ]
    });
    peers::by_proptest((expr,), holds);
}

fn quickcheck_expr(source: &mut Gen, depth: u32) -> Expr {
    match *source.choose(if depth == 0 { &[0] } else { &[0, 1, 2] }).unwrap() {
        0 => Int(i32::arbitrary(source)),
        variant => Expr::operation(variant, quickcheck_expr(source, depth - 1), quickcheck_expr(source, depth - 1)),
    }
}

impl Arbitrary for Expr {
    fn arbitrary(source: &mut Gen) -> Self {
        quickcheck_expr(source, DEPTH)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let (operator, left, right): (Operator, _, _) = match self.clone() {
            Int(number) => return Box::new(number.shrink().map(Int)),
            Add(left, right) => (Add, left, right),
            Div(left, right) => (Div, left, right),
        };
        let operands = [(*left).clone(), (*right).clone()];
        Box::new(operands.into_iter().chain((left, right).shrink().map(move |(left, right)| operator(left, right))))
    }
}

#[test]
fn by_quickcheck() {
    let property: fn(Expr) -> bool = |expr| peers::judge((expr,), holds);
    peers::by_quickcheck(property);
}

fn chaos_theory_expr(source: &mut Source, depth: u32) -> Expr {
    source.select(
        "expr",
        if depth == 0 { &["int"] } else { &["int", "add", "div"] },
        |source, _, variant| match variant {
            0 => Int(source.any("number")),
            _ => Expr::operation(variant, chaos_theory_expr(source, depth - 1), chaos_theory_expr(source, depth - 1)),
        },
    )
}

#[test]
fn by_chaos_theory() {
    peers::by_chaos_theory(|source| (chaos_theory_expr(source, DEPTH),), holds);
}
