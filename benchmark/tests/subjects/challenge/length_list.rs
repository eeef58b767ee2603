//! A length is drawn first, and then a list of that length. Its largest item must be under 900.

use super::{bounded::List, peers};
use crate::readings::verdict;
use autotest::prelude::*;
use chaos_theory::{Source, make};
use proptest::strategy::Strategy;

fn holds((list,): &(Vec<u32>,)) -> bool {
    list.iter().max() < Some(&900)
}

fn draw_list(source: &mut autotest::Source) -> Vec<u32> {
    let length = source.draw(1..=100_usize);
    source.draw(gens::vec(0..=1000_u32, length..=length))
}

#[property]
fn by_autotest(#[with(gens::from_fn(draw_list))] list: Vec<u32>) -> bool {
    verdict(holds(&(list,)))
}

#[test]
fn by_proptest() {
    let list = (1..=100_usize).prop_flat_map(|length| proptest::collection::vec(0..=1000_u32, length));
    peers::by_proptest((list,), holds);
}

/// quickcheck shrinks the value and not its making, so the drawn length is no obstacle to it.
#[test]
fn by_quickcheck() {
    let property: fn(List<1, 100, 1000>) -> bool = |list| peers::judge((list.0,), holds);
    peers::by_quickcheck(property);
}

#[test]
fn by_chaos_theory() {
    let list = |source: &mut Source| {
        let length = source.any_of("length", make::int_in(1..=100_usize));
        (source.any_of("list", make::vec_n(make::int_in(0..=1000), length..=length)),)
    };
    peers::by_chaos_theory(list, holds);
}
