//! In a list of indices into itself, no two may point at each other.

use super::{bounded::List, peers};
use crate::readings::verdict;
use autotest::prelude::*;
use chaos_theory::make;

fn holds((list,): &(Vec<u32>,)) -> bool {
    let targets: Option<Vec<u32>> = list.iter().map(|&index| list.get(index as usize).copied()).collect();
    targets
        .is_none_or(|targets| (0..).zip(list).zip(targets).all(|((here, &there), back)| here == there || back != here))
}

#[property]
fn by_autotest(#[with(gens::vec(0..=10_u32, 0..=20))] list: Vec<u32>) -> bool {
    verdict(holds(&(list,)))
}

#[test]
fn by_proptest() {
    peers::by_proptest((proptest::collection::vec(0..=10_u32, 0..=20),), holds);
}

#[test]
fn by_quickcheck() {
    let property: fn(List<0, 20, 10>) -> bool = |list| peers::judge((list.0,), holds);
    peers::by_quickcheck(property);
}

#[test]
fn by_chaos_theory() {
    peers::by_chaos_theory(|source| (source.any_of("list", make::vec_n(make::int_in(0..=10), 0..=20)),), holds);
}
