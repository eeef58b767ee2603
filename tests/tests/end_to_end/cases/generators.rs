//! Derived and written generators give what they promise, and shrink with no help.

use crate::harness::planted;
use autotest::prelude::*;

#[derive(Debug, Generate)]
enum Tree<T> {
    Fork(Box<Tree<T>>, Box<Tree<T>>),
    Leaf(T),
}

impl<T> Tree<T> {
    fn leaves(&self) -> usize {
        match self {
            Self::Fork(left, right) => left.leaves() + right.leaves(),
            Self::Leaf(_) => 1,
        }
    }
}

#[property(cases = 200)]
fn trees_end(tree: Tree<bool>) -> bool {
    tree.leaves() < if planted("forks") { 2 } else { 100_000 }
}

#[test]
fn a_recursive_type_ends_even_if_its_first_variant_recurses() {
    law!(trees_end).plant("forks").fails("Property failed.").says("trees_end(Fork(Leaf(false), Leaf(false)))");
}

#[derive(Debug, Generate)]
struct Folder(Vec<Entry>);

#[derive(Debug, Generate)]
enum Entry {
    Folder(Folder),
    File(#[with(1..=9)] u32),
}

impl Folder {
    fn depth(&self) -> usize {
        let depth = |entry: &Entry| match entry {
            Entry::Folder(folder) => folder.depth(),
            Entry::File(size) => {
                assert!((1..=9).contains(size));
                0
            }
        };
        1 + self.0.iter().map(depth).max().unwrap_or(0)
    }
}

#[property(cases = 200)]
fn folders_end(folder: Folder) -> bool {
    folder.depth() < if planted("nests") { 3 } else { 1000 }
}

#[test]
fn mutually_recursive_types_nest_and_shrink() {
    let report = law!(folders_end).plant("nests").fails("Property failed.");
    report.says("folders_end(Folder([Folder(Folder([Folder(Folder([]))]))]))");
}

#[property]
fn values_stay_within_their_generators(
    #[with(-3..4)] half_open: i8,
    #[with(u64::MAX - 1..)] topmost: u64,
    #[with(0.5..=1.5)] float: f64,
    #[with(gens::vec(1..=2_u8, 2..=3))] list: Vec<u8>,
    #[with(gens::any::<u8>().filter(|n| n % 2 == 1))] odd: u8,
    #[with(gens::of(1..=5_u8).flat_map(|low| (gens::just(low), low..=5)))] ordered: (u8, u8),
) {
    assert!((-3..4).contains(&half_open) && topmost >= u64::MAX - 1 && (0.5..=1.5).contains(&float));
    assert!((2..=3).contains(&list.len()) && list.iter().all(|item| (1..=2).contains(item)));
    assert!(odd % 2 == 1 && ordered.0 <= ordered.1);
}

#[property]
fn floats_are_finite_and_sizes_small(double: f64, single: f32, size: usize) -> bool {
    double.is_finite() && single.is_finite() && u32::try_from(size).is_ok()
}

#[property(cases = 200)]
fn spans_are_short(
    #[with(gens::from_fn(|source| {
        let low = source.draw(0..=50_u32);
        (low, source.draw(low..=100))
    }))]
    span: (u32, u32),
) -> bool {
    span.1 - span.0 < 10 || span.0 < 5 || !planted("long")
}

#[test]
fn dependent_draws_shrink() {
    law!(spans_are_short).plant("long").fails("Property failed.").says("spans_are_short((5, 15))");
}

#[derive(Debug, Generate)]
struct Nest(Vec<Nest>);

fn nests(nest: &Nest) -> usize {
    1 + nest.0.iter().map(nests).sum::<usize>()
}

/// As a literal, the limit would be a length to aim at.
fn is_modest(root: &Nest) -> bool {
    nests(root) < 55_usize.pow(2)
}

#[property]
fn long_lists_do_not_multiply_where_they_are_nested(root: Nest) -> bool {
    is_modest(&root)
}

#[property]
fn a_run_of_ordinary_numbers_has_a_sum(readings: Vec<u16>) -> bool {
    readings.iter().any(|&reading| reading > 255) || readings.into_iter().try_fold(0, u16::checked_add).is_some()
}
