//! Bugs that need several things to line up are found at default settings, and shrunk to the least case.

use super::found;
use crate::harness::planted;
use autotest::prelude::*;
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Debug, Default)]
struct Depot {
    crates: BTreeMap<(u32, u32), String>,
    count: usize,
}

#[autotest(cases = 100)]
#[invariant(|depot| depot.count == depot.crates.len())]
impl Depot {
    fn shelve(&mut self, #[with(1000..9000)] aisle: u32, #[with(20_000..90_000)] bin: u32, label: String) {
        if aisle > 1200
            && bin > 21_000
            && label.chars().count() > 3
            && self.crates.insert((aisle, bin), label).is_none()
        {
            self.count += 1;
        }
    }

    fn fetch(&mut self, label: &str, bin: u32, aisle: u32) {
        if self.crates.get(&(aisle, bin)).is_some_and(|known| known == label) {
            self.crates.remove(&(aisle, bin));
            self.count -= usize::from(!planted("miscounts"));
        }
    }
}

#[test]
fn a_key_in_three_arguments_is_met_again_in_another_order() {
    for report in found(law!(depot_invariant), "miscounts", "Invariant failed.") {
        report.calls(&[r#"shelve(1201, 21001, "aaaa")"#, r#"fetch("aaaa", 21001, 1201)"#]);
    }
}

#[derive(Debug, Generate)]
enum Command {
    Lend { member: u32, book: u32, days: u32 },
    GiveBack { book: u32, days: u32, member: u32 },
}

#[derive(Debug, Default)]
struct Library {
    loans: Vec<(u32, u32, u32)>,
    returned: u32,
}

#[autotest(cases = 100)]
#[monotonic(|library| library.returned)]
impl Library {
    fn obey(&mut self, command: Command) {
        match command {
            Command::Lend { member, book, days } if days > 300 && book / 2 > days && member / 2 > book => {
                self.loans.push((member, book, days));
            }
            Command::GiveBack { book, days, member } if self.loans.contains(&(member, book, days)) => {
                self.returned = if planted("forgets") && self.returned > 0 { 0 } else { self.returned + 1 };
            }
            _ => {}
        }
    }
}

#[test]
fn the_fields_of_one_variant_are_met_again_in_another() {
    for report in found(law!(library_monotonic), "forgets", "Monotonicity failed.") {
        report.says("4. obey(GiveBack {").lacks("5. obey");
    }
}

#[derive(Debug, Generate)]
struct Frame {
    port: u16,
    length: u32,
}

const DISCARD_PORT: u16 = 9009;

#[property]
fn frames_are_priced(frame: Frame, lane: u16, rate: u32) -> bool {
    let base = match rate {
        0..=17 => 3,
        18..=240 => 11,
        241..=7700 => 23,
        _ => 37,
    };
    let is_free = planted("free ride") && frame.port == DISCARD_PORT && frame.length == 1472 && matches!(lane, 613);
    base * u32::from(!is_free) > 0
}

#[test]
fn each_argument_and_field_gets_the_constant_that_it_is_compared_with() {
    for report in found(law!(frames_are_priced), "free ride", "Property failed.") {
        report.says("frames_are_priced(Frame { port: 9009, length: 1472 }, 613, 0)");
    }
}

#[property]
fn cells_are_named(column: char, row: char, sheet: char) -> bool {
    let is_skipped = planted("skips a cell") && column == 'Ж' && row == '§' && sheet == '→';
    let name = format!("{sheet}!{column}{row}").replace(['k', 'm', '3', '5', '8', '+', '~', '#', 'Z', 'q'], "");
    !is_skipped && name.contains('!')
}

#[test]
fn each_character_gets_the_one_that_it_is_compared_with() {
    for report in found(law!(cells_are_named), "skips a cell", "Property failed.") {
        report.says("cells_are_named('Ж', '§', '→')");
    }
}

const GRACE: Duration = Duration::from_millis(731);

#[property]
fn grace_is_granted(millis: u32) -> bool {
    !(planted("ends early") && Duration::from_millis(millis.into()) == GRACE)
}

#[test]
fn the_milliseconds_of_a_duration_in_the_code_are_offered_as_a_number() {
    for report in found(law!(grace_is_granted), "ends early", "Property failed.") {
        report.says("grace_is_granted(731)");
    }
}

/// Reserved extents, as `start → end`, with those that touch joined into one.
#[derive(Debug, Default)]
struct Extents(BTreeMap<u64, u64>);

#[autotest]
#[invariant(|extents| extents.0.values().all(|end| !extents.0.contains_key(end)))]
impl Extents {
    fn reserve(&mut self, #[with(1000..1_000_000)] offset: u64, #[with(1000..1_000_000)] length: u64) {
        let (mut start, mut end) = (offset, offset + length);
        if self.0.iter().any(|(&from, &to)| from < end && start < to) {
            return;
        }
        if let Some((&from, _)) = self.0.iter().find(|&(_, &to)| to == offset) {
            start = from;
        }
        if start == offset || !planted("joins one side") {
            end = self.0.remove(&end).unwrap_or(end);
        }
        self.0.insert(start, end);
    }
}

#[test]
fn a_range_among_large_numbers_fills_the_gap_between_two_others() {
    for report in found(law!(extents_invariant), "joins one side", "Invariant failed.") {
        report.calls(&["reserve(1000, 1000)", "reserve(3000, 1000)", "reserve(2000, 1000)"]);
    }
}

#[derive(Debug, Default)]
struct Door {
    issued: u32,
    code: Option<u32>,
    opened: u32,
}

#[autotest(cases = 100)]
#[monotonic(|door| door.opened)]
impl Door {
    fn issue(&mut self, #[with(50..5000)] salt: u32) {
        self.issued += 1;
        self.code = Some(100_000 + (self.issued * 7919 + salt * salt) % 800_000);
    }

    fn enter(&mut self, code: u32) {
        if self.code == Some(code) {
            self.opened = if planted("resets") && self.opened > 0 { 0 } else { self.opened + 1 };
        }
    }
}

#[test]
fn a_number_from_the_state_changes_with_it_while_the_case_shrinks() {
    for report in found(law!(door_monotonic), "resets", "Monotonicity failed.") {
        report.calls(&["issue(50)", "enter(110419)", "enter(110419)"]);
    }
}

#[derive(Debug, Default)]
struct Buffers {
    largest: u64,
}

#[autotest(cases = 100)]
#[never_panics]
impl Buffers {
    fn limit(&mut self, #[with(1 << 40..1 << 41)] size: u64, _pinned: bool) {
        self.largest = size;
    }

    fn allocate(&mut self, size: usize, _pinned: bool) {
        assert!(size < 1 << 32, "an argument of another method was too large to be a size");
    }
}

#[test]
fn an_echo_does_not_carry_a_huge_number_into_a_size() {
    law!(buffers_never_panics).passes();
}

#[derive(Debug)]
struct Slots(Vec<u32>);

#[autotest(cases = 20)]
impl Slots {
    fn new() -> Self {
        Self((0..600).collect())
    }

    #[invariant(|slots| slots.0[at] == value)]
    fn set(&mut self, #[with(0..300)] at: usize, value: u32) {
        if !(planted("drops large values") && value > 1000 && at > 10) {
            self.0[at] = value;
        }
    }
}

#[test]
fn a_law_sees_the_same_arguments_as_the_call_among_hundreds_of_numbers() {
    for report in found(law!(slots_set_invariant), "drops large values", "Invariant failed.") {
        report.calls(&["set(11, 1001)"]);
    }
}

#[derive(Debug, Generate)]
enum Cell {
    Dead,
    Alive,
}

/// Its variants have fields of the same names and other types.
#[derive(Debug, Generate)]
#[allow(dead_code, reason = "only its shape matters")]
enum Region {
    Leaf { a: Cell, b: Cell, c: Cell, d: Cell, e: Cell, f: Cell },
    Split { a: Box<Region>, b: Box<Region>, c: Box<Region>, d: Box<Region>, e: Box<Region>, f: Box<Region> },
}

#[property]
fn echoes_let_a_recursive_value_end(region: Region) -> bool {
    format!("{region:?}").matches("Leaf").count() < 5000
}

#[derive(Debug)]
struct Parcel {
    grams: u32,
}

#[derive(Debug, Default)]
struct Van {
    parcels: Vec<Parcel>,
    fares: BTreeMap<u8, u32>,
}

#[autotest]
impl Van {
    fn load(&mut self, #[with(100..50_000)] grams: u32) {
        self.parcels.push(Parcel { grams });
    }

    fn charge(&mut self, stop: u8, #[with(100..50_000)] fare: u32) {
        self.fares.insert(stop, fare);
    }

    #[never_panics]
    fn check(&mut self, figure: u32) {
        let weight: u32 = self.parcels.iter().map(|parcel| parcel.grams).sum();
        assert!(!(planted("field") && self.parcels.len() > 2 && figure == weight));
        assert!(!(planted("values") && self.fares.len() > 2 && figure == self.fares.values().sum::<u32>()));
    }
}

#[test]
fn the_sum_of_a_field_or_of_a_maps_values_is_met() {
    for report in found(law!(van_check_never_panics), "field", "A call panicked.") {
        report.calls(&["load(100)", "load(100)", "load(100)", "check(300)"]);
    }
    for report in found(law!(van_check_never_panics), "values", "A call panicked.") {
        report.calls(&["charge(0, 100)", "charge(1, 100)", "charge(2, 100)", "check(300)"]);
    }
}
