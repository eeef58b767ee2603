use crate::support::{always, assert_stale, complaint, smallest, token};
use autotest::gens::{self, proptest};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};

#[test]
fn values_shrink_as_under_proptest() {
    assert_eq!(smallest(|| proptest(any::<u64>()), |&number| number > 1000), 1001);
    assert_eq!(smallest(|| proptest(-500..500), |&number| number < -7), -8);
    assert_eq!(smallest(|| proptest(vec(0..1000, 0..60)), |items| items.iter().any(|&item| item > 900)), [901]);
    assert_eq!(smallest(|| proptest("[a-z]{1,12}"), |text| text.contains('q')), "q");
    assert!(smallest(|| proptest(Just(true)), |&flag| flag));
}

#[test]
fn a_dependent_value_shrinks() {
    let below = || proptest((1..1000).prop_flat_map(|limit| (Just(limit), 0..limit)));
    let (limit, number) = smallest(below, |pair| pair.1 >= 10);
    assert!(number == 10 && limit > number, "{limit}, {number}");
}

#[test]
fn strategies_shrink_side_by_side_and_inside_other_generators() {
    assert_eq!(smallest(|| (proptest(0..1000), proptest(0..1000)), |&(a, b)| a > 100 && b > 300), (101, 301));
    assert_eq!(smallest(|| gens::vec(proptest(any::<u128>()), ..), |items| items.iter().any(|&item| item > 5)), [6]);
}

#[test]
fn values_obey_their_strategy() {
    always(proptest((0..100).prop_filter("odd", |number| number % 2 == 1)), |number| number % 2 == 1 && number < 100);
}

#[test]
fn a_strategy_that_rejects_everything_is_no_pass() {
    let never = Just(0).prop_filter("never", |_| false);
    assert!(complaint(proptest(never)).contains("gave no value"));
}

#[test]
fn a_changed_strategy_makes_a_token_stale() {
    assert_stale(proptest(5000..6000), &token(proptest(0..1000), |&number| number > 10));
}

/// It needs a process of its own, as proptest reads its variables once.
#[test]
fn another_default_size_makes_a_token_stale_and_is_named() {
    let lists = || proptest(any::<Vec<u8>>());
    if let Ok(token) = std::env::var("TOKEN_OF_A_LIST") {
        println!("{}", crate::support::law(lists(), |list| list.is_empty()).check().unwrap_err());
        return println!("{}", crate::support::replayed(lists(), &token).unwrap_err());
    }
    let child = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["another_default_size", "--nocapture"])
        .env("TOKEN_OF_A_LIST", token(lists(), |list| list.len() > 20))
        .env("PROPTEST_MAX_DEFAULT_SIZE_RANGE", "5")
        .output();
    let printed = String::from_utf8(child.unwrap().stdout).unwrap();
    assert!(printed.contains("Replay is stale.") && printed.contains("SIZE_RANGE is set"), "{printed}");
    assert!(printed.contains("holds only under PROPTEST_MAX_DEFAULT_SIZE_RANGE=5"), "{printed}");
}
