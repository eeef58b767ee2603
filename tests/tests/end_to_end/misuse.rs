//! Declarations that compile but cannot work say what to change.
#![allow(unnameable_test_items, reason = "these laws never pass, so they are kept from the test harness")]

use crate::harness::{Printed, failure_of};
use autotest::prelude::*;

#[track_caller]
fn refusal_of(law: fn()) -> Printed {
    failure_of(law).headed("This law cannot run.")
}

#[test]
fn no_way_to_start() {
    #[derive(Debug)]
    struct Orphan(u32);

    #[autotest]
    impl Orphan {
        #[monotonic(|o| o.0)]
        fn age(&mut self) {
            self.0 += 1;
        }
    }

    refusal_of(orphan_age_monotonic).says("constructor").says("Default").says("start");
}

#[test]
#[allow(dead_code, reason = "that no constructor is called is the point")]
fn no_way_to_start_says_why_for_each_constructor() {
    #[derive(Debug)]
    struct Recluse(u32);

    #[autotest]
    #[monotonic(|r| r.0, name = "grows")]
    impl Recluse {
        fn hidden() -> Self {
            Self(0)
        }

        #[autotest(skip)]
        pub fn skipped() -> Self {
            Self(0)
        }

        pub unsafe fn unchecked() -> Self {
            Self(0)
        }

        pub fn several() -> Vec<Self> {
            Vec::new()
        }

        pub fn shared() -> std::rc::Rc<Self> {
            Self(0).into()
        }

        pub fn by(number: impl TryInto<u32>) -> Self {
            Self(number.try_into().unwrap_or(0))
        }

        pub fn limit() -> u32 {
            9
        }

        pub fn age(&mut self) {
            self.0 += 1;
        }
    }

    refusal_of(recluse_grows)
        .says("`hidden` is passed over: it is private")
        .says("`skipped` is passed over: it has `#[autotest(skip)]`")
        .says("`unchecked` is passed over: it is `unsafe`")
        .says("`several` is passed over: it does not return the value itself")
        .says("`shared` cannot be called: it returns the value behind a pointer")
        .says("`by` cannot be called")
        .lacks("`limit`");
}

#[test]
#[allow(dead_code, reason = "that no constructor is called is the point")]
fn a_model_says_why_it_has_no_start() {
    #[derive(Debug)]
    struct Tally(u32);

    #[autotest]
    #[mirrors(u32, except(of), name = "is a number")]
    impl Tally {
        pub fn of(count: u32) -> Self {
            Self(count)
        }
    }

    refusal_of(tally_is_a_number).says("`of` is passed over: the law's `only` or `except` leaves it out");
}

#[test]
fn an_operation_that_cannot_be_called_fails_the_laws_that_judge_it() {
    #[derive(Debug)]
    struct Opaque;

    #[derive(Debug, Default)]
    struct Sink(u32);

    #[autotest(cases = 10, steps = 2)]
    #[monotonic(|s| s.0, name = "all")]
    #[monotonic(|s| s.0, except(swallow, save), name = "the_rest")]
    impl Sink {
        fn drip(&mut self) {
            self.0 += 1;
        }

        #[never_panics]
        fn swallow(&mut self, _thing: Opaque) {}

        #[never_panics]
        fn save(&mut self, path: &std::path::Path) {
            panic!("{path:?} was made up");
        }
    }

    failure_of(sink_all).headed("Vacancy failed.").says("skip");
    failure_of(sink_swallow_never_panics).says("Opaque").says("#[with(");
    failure_of(sink_save_never_panics).says("#[with(").lacks("was made up");
    sink_the_rest();
}

#[test]
fn a_misspelt_operation() {
    #[derive(Debug, Default)]
    struct Pile(u32);

    #[autotest]
    #[monotonic(|p| p.0, only(pussh), name = "only")]
    #[monotonic(|p| p.0, except(pussh), name = "except")]
    impl Pile {
        fn push(&mut self) {
            self.0 += 1;
        }
    }

    refusal_of(pile_only).says("`pussh`").says("push");
    refusal_of(pile_except).says("`pussh`");
}

#[test]
fn blocks_that_disagree() {
    #[derive(Debug, Default)]
    struct Torn(u32);

    #[autotest(steps = 3)]
    impl Torn {
        #[monotonic(|t| t.0)]
        fn left(&mut self) {
            self.0 += 1;
        }
    }

    #[autotest(steps = 4)]
    impl Torn {
        fn right(&mut self) {}
    }

    refusal_of(torn_left_monotonic).says("steps");
}

#[test]
fn a_deadline_with_no_clock() {
    #[derive(Debug, Default)]
    struct Timeless(Vec<bool>);

    #[autotest(events = |t| &t.0)]
    #[within("1s", false => true, name = "answers")]
    impl Timeless {
        fn ask(&mut self) {
            self.0.extend([false, true]);
        }
    }

    refusal_of(timeless_answers).says("clock").says("tokio");
}

#[test]
fn an_event_law_with_no_events() {
    #[derive(Debug, Default)]
    struct Mute;

    #[autotest]
    #[never(Some(0_u8), name = "shouts")]
    impl Mute {
        fn poke(&mut self) {}
    }

    refusal_of(mute_shouts).says("events");
}

#[test]
fn methods_that_cannot_be_called_are_named_together() {
    #[derive(Debug, Default)]
    struct Heap(Vec<u8>);

    #[autotest(cases = 10, steps = 2)]
    #[invariant(|h| h.0.len() < 9, name = "is_small")]
    #[allow(dead_code)]
    impl Heap {
        fn keep(&mut self, kept: impl PartialEq<u8>) {
            self.0.retain(|item| kept == *item);
        }

        unsafe fn forget(&mut self) {}
    }

    failure_of(heap_is_small).says("except(keep, forget)").says("generic").says("unsafe");
}

#[test]
fn a_missing_start_is_explained() {
    #[derive(Debug)]
    struct Made(u8);

    #[autotest]
    #[never_panics(name = "starts")]
    #[allow(dead_code)]
    impl Made {
        fn by(number: impl TryInto<u8>) -> Self {
            Self(number.try_into().unwrap_or(0))
        }
    }

    #[autotest]
    impl std::ops::Not for &Made {
        type Output = Made;

        #[never_panics]
        fn not(self) -> Made {
            Made(!self.0)
        }
    }

    refusal_of(made_starts).says("`by` cannot be called");
    refusal_of(ref_made_std_ops_not_not_never_panics).says("a reference to `Made`");
}

#[test]
fn a_law_does_not_pass_on_the_starts_while_other_ways_to_a_value_go_untried() {
    #[derive(Debug, Default)]
    struct Dice(u8);

    #[autotest(cases = 10)]
    #[invariant(|d| d.0 < 6, name = "all")]
    #[invariant(|d| d.0 < 6, except(roll, shared), name = "the_rest")]
    #[allow(dead_code)]
    impl Dice {
        fn shared(face: u8) -> std::rc::Rc<Self> {
            Self(face).into()
        }

        unsafe fn unchecked(face: u8) -> Self {
            Self(face)
        }

        fn roll(self) -> Box<Self> {
            Box::new(Self(self.0 + 1))
        }
    }

    failure_of(dice_all).headed("Vacancy failed.").says("except(roll, shared)").says("behind a pointer");
    dice_the_rest();
}

#[test]
fn the_type_that_a_constructor_lacks_is_named() {
    struct Ore;
    struct Ingot;

    #[autotest]
    impl Ingot {
        fn smelt(_: Ore) -> Self {
            Self
        }
    }

    #[derive(Debug, Default)]
    struct Forge;

    #[autotest(cases = 10, steps = 2)]
    impl Forge {
        #[never_panics]
        fn heat(&mut self, _: Ingot) {}
    }

    failure_of(forge_heat_never_panics).headed("Vacancy failed.").says("Ore");
}

#[test]
fn an_invariant_on_a_function_that_makes_no_value_says_where_it_belongs() {
    #[derive(Debug, Default)]
    struct Scale(u8);

    #[autotest]
    #[allow(dead_code)]
    impl Scale {
        #[invariant(|s| s.0 < 9)]
        fn grams(kilos: u8) -> u32 {
            u32::from(kilos) * 1000
        }
    }

    refusal_of(scale_grams_invariant).says("`grams` takes no `self`").says("#[ensures(|result| …)]");
}
