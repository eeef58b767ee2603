//! The problems whose arguments every tool generates from their types alone.

use std::collections::HashSet;

macro_rules! problem {
    ($name:ident, |$($argument:ident: $type:ty),*| $holds:expr) => {
        mod $name {
            use crate::challenge::peers;

            fn holds(($($argument,)*): &($($type,)*)) -> bool {
                $holds
            }

            #[autotest::property]
            fn by_autotest($($argument: $type),*) -> bool {
                crate::readings::verdict(holds(&($($argument,)*)))
            }

            #[test]
            fn by_proptest() {
                peers::by_proptest(proptest::arbitrary::any::<($($type,)*)>(), holds);
            }

            #[test]
            fn by_quickcheck() {
                peers::by_quickcheck((|$($argument),*| peers::judge(($($argument,)*), holds)) as fn($($type),*) -> bool);
            }

            #[test]
            fn by_chaos_theory() {
                peers::by_chaos_theory(|source| ($(source.any(stringify!($argument)),)*), holds);
            }
        }
    };
}

fn count_distinct<'a>(numbers: impl IntoIterator<Item = &'a i64>) -> usize {
    numbers.into_iter().collect::<HashSet<_>>().len()
}

fn without_first(list: &[i64], unwanted: i64) -> Vec<i64> {
    list.splitn(2, |&item| item == unwanted).flatten().copied().collect()
}

/// If each list sums to under 256, all five sum to under 5 × 256. Overflow makes it false.
fn is_bounded(lists: [&[i16]; 5]) -> bool {
    let sums = lists.map(|list| list.iter().copied().fold(0, i16::wrapping_add));
    !sums.iter().all(|&sum| sum < 256) || sums.into_iter().fold(0, i16::wrapping_add) < 5 * 256
}

problem!(bound5, |a: Vec<i16>, b: Vec<i16>, c: Vec<i16>, d: Vec<i16>, e: Vec<i16>| super::is_bounded([a, b, c, d, e]));
problem!(deletion, |list: Vec<i64>, item: i64| !super::without_first(list, *item).contains(item));
problem!(distinct, |list: Vec<i64>| super::count_distinct(list) < 3);
problem!(large_union_list, |lists: Vec<Vec<i64>>| super::count_distinct(lists.iter().flatten()) <= 4);
problem!(nested_lists, |lists: Vec<Vec<i64>>| lists.iter().flatten().count() <= 10);
problem!(reverse, |list: Vec<i64>| list.iter().rev().copied().collect::<Vec<_>>() == *list);
