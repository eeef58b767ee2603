//! Values that depend on each other are shrunk to the least case, wherever the search first met them.

use super::found;
use crate::harness::planted;
use autotest::prelude::*;

#[never_panics]
fn canvas(#[with(1..=4096)] width: u32, #[with(1..=4096)] height: u32) {
    assert!(!(planted("area") && width * height >= 1_000_000));
    assert!(!(planted("border") && 7 * width + height >= 9000));
}

#[test]
fn one_number_goes_down_as_a_later_one_goes_up() {
    for (bug, smallest) in [("area", "canvas(245, 4082)"), ("border", "canvas(701, 4093)")] {
        for report in found(law!(canvas_never_panics), bug, "A call panicked.") {
            report.says(smallest);
        }
    }
}

#[derive(Debug, Default)]
struct Wiki {
    pages: Vec<String>,
    redirects: Vec<(String, String)>,
}

#[autotest(cases = 300)]
#[invariant(|wiki| wiki.redirects.iter().all(|(_, to)| wiki.pages.contains(to)))]
impl Wiki {
    fn is_free(&self, title: &String) -> bool {
        !title.is_empty() && !self.pages.contains(title) && self.redirects.iter().all(|(from, _)| from != title)
    }

    fn write(&mut self, title: String) {
        if self.is_free(&title) {
            self.pages.push(title);
        }
    }

    fn retitle(&mut self, from: String, to: String) {
        let Some(at) = self.pages.iter().position(|page| *page == from).filter(|_| self.is_free(&to)) else { return };
        for redirect in self.redirects.iter_mut().filter(|redirect| redirect.1 == from && !planted("chain")) {
            redirect.1.clone_from(&to);
        }
        self.pages[at].clone_from(&to);
        self.redirects.push((from, to));
    }
}

#[test]
fn keys_that_must_differ_become_single_letters_in_order() {
    for report in found(law!(wiki_invariant), "chain", "Invariant failed.") {
        report.calls(&[r#"write("a")"#, r#"retitle("a", "b")"#, r#"retitle("b", "c")"#]);
    }
}

#[never_panics]
fn gauge(#[with(0.0..50_000.0)] level: f64) {
    assert!(!(planted("fraction") && level.fract() > 0.96));
}

#[test]
fn a_float_keeps_its_fraction_and_loses_its_whole_part() {
    for report in found(law!(gauge_never_panics), "fraction", "A call panicked.") {
        report.says("gauge(0.97)");
    }
}

#[never_panics]
fn initials(first: char, second: char) {
    assert!(!(planted("case") && first != second && first.eq_ignore_ascii_case(&second)));
}

#[test]
fn a_letter_goes_down_with_its_capital() {
    for report in found(law!(initials_never_panics), "case", "A call panicked.") {
        report.says("initials('a', 'A')");
    }
}

#[never_panics]
fn shard(#[with(1000..100_000)] key: u32) {
    assert!(!(planted("residue") && key % 37 == 20));
}

#[test]
fn a_number_steps_down_by_a_modulus_from_the_code() {
    for report in found(law!(shard_never_panics), "residue", "A call panicked.") {
        report.says("shard(1019)");
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Generate)]
enum Hand {
    Left,
    Right,
}

#[never_panics]
fn juggle(first: Hand, second: Hand, third: Hand, fourth: Hand) {
    assert!(!(planted("pattern") && first != second && second != third && third == fourth));
}

#[test]
fn variants_trade_places_everywhere() {
    for report in found(law!(juggle_never_panics), "pattern", "A call panicked.") {
        report.says("juggle(Left, Right, Left, Left)");
    }
}
