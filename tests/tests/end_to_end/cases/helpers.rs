//! The constants of the functions that the code calls are offered as arguments.

use super::found;
use crate::harness::planted;
use autotest::prelude::*;

mod tariff {
    const KILO: u64 = 1013;
    const BULK: u64 = 37 * KILO;

    pub struct Band;

    impl Band {
        pub fn is_bulk(&self, grams: u64) -> bool {
            grams == BULK
        }
    }

    pub fn is_free(grams: u64) -> bool {
        Band.is_bulk(grams)
    }
}

#[property]
fn postage_is_due(grams: u64) -> bool {
    !(planted("trips") && tariff::is_free(grams))
}

#[test]
fn a_private_constant_two_calls_away_is_tried() {
    for report in found(law!(postage_is_due), "trips", "Property failed.") {
        report.says("postage_is_due(37481)");
    }
}

fn is_reserved(name: impl AsRef<str>) -> bool {
    matches!(name.as_ref(), "postmaster" | "webmaster")
}

#[derive(Debug, Default)]
struct Mailboxes(Vec<String>);

#[autotest]
#[invariant(|boxes| !planted("trips") || !boxes.0.iter().any(is_reserved))]
impl Mailboxes {
    fn open(&mut self, name: String) {
        self.0.push(name);
    }
}

#[test]
fn so_is_a_string_in_a_function_that_is_handed_on() {
    for report in found(law!(mailboxes_invariant), "trips", "Invariant failed.") {
        report.says("master\")");
    }
}

fn scrambled(number: u64) -> u64 {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15) & 0xfff_ffff
}

/// The helper's factor is still extreme, so its overflow is set aside. Nor is its mask a size.
#[property]
fn a_helper_vouches_for_no_number(a: u64, b: u64, size: usize) -> bool {
    scrambled(a + b) >> u32::BITS == 0 && size.max(1).ilog2() <= u16::BITS
}
