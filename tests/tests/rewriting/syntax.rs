//! Unusual syntax survives, and raises no warning.

use autotest::prelude::*;
use std::panic::Location;

fn one() -> u8 {
    1
}

#[interruptible]
#[test]
fn let_chains() {
    let mut items = vec![3, 2];
    let mut sum = 0;
    while let Some(item) = items.pop()
        && item > one()
        && let Some(less) = item.checked_sub(one())
    {
        sum += less;
    }
    let found = match sum {
        0 => false,
        _ => sum > one() && (sum < one() || sum.is_power_of_two() || sum == 3),
    };
    assert!(found);
}

#[interruptible]
fn conditional_tail() -> u8 {
    #![allow(clippy::let_and_return)]
    #[cfg(not(test))]
    missing();
    let listed = [
        #[cfg(not(test))]
        missing(),
        one(),
    ];
    #[cfg(test)]
    {
        one() + listed[0]
    }
    #[cfg(not(test))]
    {
        missing()
    }
}

#[interruptible]
fn conditional_call() -> u8 {
    #[cfg_attr(test, cfg(not(test)))]
    return missing();
    #[cfg(test)]
    one()
}

#[test]
fn statements_under_cfg() {
    assert_eq!((conditional_tail(), conditional_call()), (2, 1));
}

#[interruptible]
fn _known_to_be_unreachable() -> u8 {
    return one();
    #[allow(unreachable_code)]
    one()
}

#[interruptible]
#[test]
fn an_unused_result_is_still_seen() {
    #[must_use]
    fn precious() -> u8 {
        1
    }
    #[expect(unused_must_use)]
    precious();
}

#[test]
fn callers_are_located_as_they_were() {
    #[interruptible]
    #[track_caller]
    fn caller() -> u32 {
        Location::caller().line()
    }
    #[interruptible]
    fn lines() -> (u32, u32) {
        (caller(), line!())
    }
    assert_eq!(caller(), line!());
    assert_eq!(lines().0, lines().1);
}

#[test]
fn fragments_of_a_macro_keep_their_precedence() {
    macro_rules! doubled {
        ($name:ident, $sum:expr, $body:block) => {
            #[interruptible]
            fn $name() -> u8 {
                assert_eq!($sum * 2, 4);
                $sum * 2 + $sum.pow(2)
            }
            #[interruptible]
            fn whole() -> u8 $body
            #[may_fail(())]
            fn fallible() -> Result<u8, ()> {
                Ok($sum * 2)
            }
        };
    }
    doubled!(eight, one() + 1, { one() });
    assert_eq!((eight(), whole(), fallible()), (8, 1, Ok(4)));
}

#[test]
fn constant_and_foreign_functions_are_left_alone() {
    #[interruptible]
    const fn two() -> u8 {
        u8::pow(2, 1)
    }
    #[interruptible(crate = nowhere)]
    extern "C" fn callback() -> u8 {
        one()
    }
    assert_eq!(const { two() } + callback(), 3);
}

#[interruptible]
#[test]
fn an_arm_that_starts_like_a_statement_stays_one_expression() {
    let sum = match one() {
        1 => match one() {
            0 => 0,
            other => other,
        }
        .pow(2),
        _ => (if one() > 0 { one() } else { 0 }) + one(),
    };
    assert_eq!(sum, 1);
}

#[interruptible]
#[test]
fn a_condition_with_a_block_of_its_own_gets_no_second_pair_of_braces() {
    // `unsafe { … }` is the usual one, which these tests forbid.
    #[rustfmt::skip]
    let found = if one() == 0 { 0 } else if loop { if one() > 0 { break true } } { 1 } else { 2 };
    assert_eq!(found, 1);
}
