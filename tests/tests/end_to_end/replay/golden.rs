//! Tokens that users have pasted must keep their meaning: never change one here to make a test pass.
//!
//! A token also names its law, so the laws here keep their names and their module.

use crate::harness::planted;
use autotest::prelude::*;
use std::time::Duration;

#[derive(Debug, Clone, PartialEq, Generate)]
enum Paint {
    Bare,
    Grey(u8),
    Named { name: String, gloss: Option<bool> },
}

#[property(cases = 10)]
fn values(number: i64, wide: u128, float: f64, text: String, paints: Vec<Paint>) {
    assert!(!planted("any"), "{:?}", (number, wide, float, text, paints));
}

#[test]
fn numbers_floats_strings_and_derived_enums() {
    for (token, call) in [
        ("15zt7g3rmk6dcghe0a500qe9g", r#"values(-301, 340282366920938463463374607431768211455, 0.0, "", [])"#),
        ("15zt7g3rmk40ge6a500afd1", r#"values(0, 0, -2.0, "", [])"#),
        ("15zt7g3rmk40ge0ase35v22g03s73", r#"values(0, 0, 0.0, "aé", [])"#),
        (
            "15zt7g2nkm40ge0a5tm9x5gd6v6t6248000v6s8",
            r#"values(0, 0, 0.0, "", [Grey(3), Named { name: "", gloss: Some(true) }])"#,
        ),
    ] {
        law!(values).plant("any").replaying(token).fails("Property failed.").says(call);
    }
}

#[derive(Debug, Clone, Copy)]
struct Key(u8);

#[derive(Debug, Clone, Default, PartialEq)]
struct Lockers {
    rented: u8,
    idle: Duration,
    label: u8,
}

#[autotest(cases = 10, steps = 8)]
impl Lockers {
    fn rent(&mut self) -> Key {
        (self.rented, self.idle) = (self.rented + 1, Duration::ZERO);
        Key(self.rented)
    }

    #[never_panics]
    #[replay = "1ytearc6r38940d14g1m4j06wvh7j00sadt"]
    #[replay("1ytearc6r38940d5hwejjzvj1q6w9w80hgg0")]
    fn open(&mut self, key: Key) {
        assert!(!(planted("handle") && key.0 == 2));
        assert!(!(planted("wait") && self.idle > Duration::ZERO));
    }

    #[never_panics]
    fn copy(&mut self, other: &Self) {
        assert!(!(planted("built") && other.label > 0));
    }

    #[confluent]
    fn label(&mut self, #[with(0..=9)] label: u8) {
        self.label = if planted("order") { label } else { self.label.max(label) };
    }

    #[confluent(over = labels)]
    fn stack(&mut self, labels: Vec<u8>) {
        labels.into_iter().for_each(|label| self.label(label));
    }

    #[autotest(clock)]
    fn advance(&mut self, by: Duration) {
        self.idle += by;
    }
}

#[test]
fn handles_and_waits_in_stacked_tokens() {
    let law = || law!(lockers_open_never_panics).set("AUTOTEST_CASES", "0");
    law().plant("handle").fails("A call panicked.").calls(&["rent()", "rent()", "rent()", "open(Key(2))"]);
    law().plant("wait").fails("A call panicked.").calls(&["rent()", "wait 1m 30s 1ms", "open(Key(1))"]);
    law().passes().says("2 replays");
}

#[test]
fn a_built_argument() {
    let law = law!(lockers_copy_never_panics).plant("built").replaying("1zx11rc6r3ezr2frc6r2ztcbg60000p965");
    law.fails("A call panicked.").calls(&["copy(Lockers { rented: 0, idle: 0ns, label: 4 })"]);
}

#[test]
fn orderings() {
    let swap = law!(lockers_label_confluent).plant("order").replaying("1x7c1rc6r39he0g1mrq090066e9");
    swap.fails("Confluence failed.").calls(&["label(0)", "label(1)"]).says("label(1), then label(0)");
    let shuffle = law!(lockers_stack_confluent).plant("order").replaying("1n4mkrc6r3ajmjj0900jfqm");
    shuffle.fails("Confluence failed.").calls(&["stack([0, 1])"]).says("[1, 0]");
}

#[derive(Debug, Default)]
struct Keyring;

#[autotest(cases = 10, steps = 4)]
impl Keyring {
    fn cut(&mut self) -> Vec<(Key, Key)> {
        vec![(Key(1), Key(2)), (Key(3), Key(4))]
    }

    #[never_panics]
    fn turn(&mut self, key: Key) {
        assert!(!(planted("part") && key.0 == 3));
    }
}

#[test]
fn a_handle_to_a_later_part_of_a_result() {
    let law = law!(keyring_turn_never_panics).plant("part").replaying("14adtrc6r34axgcx2rf2gggggggm0bg3c");
    law.fails("A call panicked.").calls(&["cut()", "turn(Key(3))"]);
}
