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
