//! Inputs that no constant in the code hints at are found at default settings.

use super::found;
use crate::harness::{Child, planted};
use autotest::prelude::*;

fn fails_at(law: Child, call: &str) {
    for report in found(law, "trips", "Property failed.") {
        report.says(call);
    }
}

#[property]
fn offsets_fit(offset: u64) -> bool {
    !(planted("trips") && offset.is_power_of_two() && offset.count_zeros() - offset.leading_zeros() > u32::BITS)
}

#[test]
fn a_power_of_two_inside_a_wide_range() {
    fails_at(law!(offsets_fit), "offsets_fit(8589934592)");
}

#[property]
fn blocks_are_whole(#[with(0..5000)] first: u32, #[with(0..5000)] last: u32) -> bool {
    !(planted("trips") && first > 0 && first < last && first as u8 == 0 && last as u8 == u8::MAX)
}

#[test]
fn two_edges_in_one_case() {
    found(law!(blocks_are_whole), "trips", "Property failed.");
}

#[property]
fn paths_have_no_loop(steps: [(u64, u64); 3]) -> bool {
    let [(a, b), (c, d), (e, f)] = steps;
    !(planted("trips") && (b, d, f) == (c, e, a) && a != b)
}

#[test]
fn tiny_values_collide() {
    found(law!(paths_have_no_loop), "trips", "Property failed.");
}

#[property]
fn floats_round_down(seconds: f64) -> bool {
    !(planted("trips") && seconds > 0.0 && (seconds as f32).floor() > seconds.floor() as f32)
}

#[test]
fn a_float_a_hair_below_a_whole_number() {
    found(law!(floats_round_down), "trips", "Property failed.");
}

#[property]
fn words_are_no_values(word: String) -> bool {
    !(planted("trips") && word.parse::<bool>().is_ok())
}

#[property]
fn names_are_no_addresses(name: String) -> bool {
    !(planted("trips") && name.parse::<std::net::Ipv4Addr>().is_ok())
}

#[property]
fn codes_are_no_numbers(code: String) -> bool {
    !(planted("trips") && (0..1000).any(|number| format!("{number:#x}") == code))
}

#[test]
fn text_reads_as_something_else() {
    found(law!(words_are_no_values), "trips", "Property failed.");
    fails_at(law!(names_are_no_addresses), r#""0.0.0.0""#);
    fails_at(law!(codes_are_no_numbers), r#""0x0""#);
}

#[property]
fn lengths_fit_a_header(length: usize) -> bool {
    !planted("trips") || u16::try_from(length).is_ok()
}

#[derive(Debug, Default)]
struct Arena(usize);

#[autotest]
#[invariant(|arena| !planted("trips") || u16::try_from(arena.0).is_ok())]
impl Arena {
    fn resize(&mut self, size: usize) {
        self.0 = size;
    }
}

#[test]
fn a_size_outgrows_sixteen_bits() {
    fails_at(law!(lengths_fit_a_header), "lengths_fit_a_header(65536)");
    for report in found(law!(arena_invariant), "trips", "Invariant failed.") {
        report.calls(&["resize(65536)"]);
    }
}

#[property]
fn sizes_beside_a_large_one_are_tiny(width: usize, height: usize) -> bool {
    u16::try_from(width.max(height)).is_ok() || width.min(height) < 4
}

fn grids() -> impl autotest::Generator<Value = (usize, Vec<u32>)> {
    gens::of(1..=9_usize).flat_map(|side| gens::vec(0..100_u32, side * side..=side * side).map(move |it| (side, it)))
}

#[property]
fn grids_are_triangular(#[with(grids())] grid: (usize, Vec<u32>)) -> bool {
    let (side, cells) = grid;
    !(planted("trips") && (0..cells.len()).any(|at| at % side < at / side && cells[at] > 90))
}

#[test]
fn a_size_shrinks_with_its_data() {
    fails_at(law!(grids_are_triangular), "(2, [0, 0, 91, 0])");
}
