//! What becomes of a token when the code around it is edited.
//!
//! The tokens were made when `Size` was `Small, Medium, Large` and the block had, in this order,
//! `new(#[with(5..=9)] u32)`, `sell(Size, #[with(10..=20)] u32, #[with(["eur", "usd"])] &str)` and `tip(u32)`, which
//! drew `1..=5` and mapped it to tens.
#![allow(unnameable_test_items, reason = "these laws never pass, so they are kept from the test harness")]

use crate::harness::{Printed, failure_of};
use autotest::prelude::*;

/// The report on a later version of the till. Any call breaks its law, so the report shows what the token ran.
macro_rules! replay {
    (sale, $($methods:tt)*) => { replay!("14gaxr1146gdea5073avfzbza43a4h00gbwj", $($methods)*) };
    (tip, $($methods:tt)*) => { replay!("14gaxr1146gd9hvdy61c0a60v", $($methods)*) };
    ($token:tt, $($methods:tt)*) => {{
        #[derive(Debug)]
        struct Till(u32);

        #[autotest]
        #[ensures(|old, new| old.0 > new.0, name = "adds_up")]
        #[replay = $token]
        impl Till {
            $($methods)*

            fn new(#[with(0..=99)] float: u32) -> Self {
                Self(float)
            }
        }

        failure_of(till_adds_up)
    }};
}

#[derive(Debug, Generate)]
enum Size {
    Large,
    Tiny,
    Small,
    Medium,
}

#[track_caller]
fn stale(report: Printed) -> Printed {
    report.lacks("Calls made");
    report.headed("Replay is stale.")
}

#[test]
fn it_survives_new_and_moved_methods_reordered_variants_and_wider_ranges() {
    let report = replay! { sale,
        fn audit(&mut self) {}
        fn sell(&mut self, _size: Size, #[with(0..=500)] price: u32, #[with(["chf", "usd", "eur"])] _currency: &str) {
            self.0 += price;
        }
    };
    report.starts("Till::new(5)").calls(&[r#"sell(Medium, 13, "usd")"#]).says("comes from a replay token");
}

#[test]
fn a_reordered_list_never_gives_another_item() {
    let report = replay! { sale,
        fn sell(&mut self, _size: Size, _price: u32, #[with(["usd", "eur"])] _currency: &str) {}
    };
    report.lacks(r#"13, "eur""#);
}

#[test]
fn it_survives_a_custom_generator_that_still_gives_the_same_value() {
    let report = replay! { tip,
        fn tip(&mut self, #[with(gens::of(1..=9_u32).map(|tens| 10 * tens))] _cents: u32) {}
    };
    report.calls(&["tip(30)"]).says("comes from a replay token");
}

#[test]
fn a_custom_generator_that_gives_another_value_makes_it_stale() {
    let report = replay! { tip,
        fn tip(&mut self, #[with(gens::of(1..=5_u32).map(|fives| 5 * fives))] _cents: u32) {}
    };
    stale(report).says("custom generator");
}

#[test]
fn a_method_that_is_gone_makes_it_stale() {
    stale(replay! { sale, fn refund(&mut self) {} }).says("is gone");
}

#[test]
fn other_arguments_make_it_stale() {
    stale(replay! { sale, fn sell(&mut self, _size: Size, _price: u32) {} }).says("call 2");
    stale(replay! { sale,
        fn sell(&mut self, _size: Size, _price: u32, #[with(["eur", "usd"])] _currency: &str, _is_gift: bool) {}
    })
    .says("call 2");
    stale(replay! { sale,
        fn sell(&mut self, _size: Size, _price: f64, #[with(["eur", "usd"])] _currency: &str) {}
    })
    .says("call 2");
}

#[test]
fn a_variant_that_is_gone_makes_it_stale() {
    #[derive(Debug, Generate)]
    enum Size {
        Small,
        Regular,
        Large,
    }

    stale(replay! { sale,
        fn sell(&mut self, _size: Size, _price: u32, #[with(["eur", "usd"])] _currency: &str) {}
    })
    .says("call 2");
}

#[test]
fn a_call_that_is_now_ruled_out_makes_it_stale() {
    stale(replay! { sale,
        fn sell(&mut self, _size: Size, #[with(14..=20)] _price: u32, #[with(["eur", "usd"])] _currency: &str) {}
    })
    .says("call 2");
    stale(replay! { sale,
        #[requires(|_| price != 13)]
        fn sell(&mut self, _size: Size, price: u32, #[with(["eur", "usd"])] _currency: &str) {
            self.0 = price;
        }
    })
    .says("call 2");
}
