//! A token that was not copied exactly never runs and never passes.

use crate::harness::Checked;
use autotest::AutoTest;

fn law(limit: u8) -> AutoTest<u8> {
    AutoTest::new(|| 0).operation("set", 0..=9_u8, |n, digit| *n = digit).invariant("small", move |n| *n < limit)
}

#[test]
fn every_changed_dropped_or_swapped_character_is_noticed() {
    let report = law(7).check().unwrap_err();
    let token = report.token().unwrap();
    law(10).replay(token).run();

    let mut typos = vec![String::new(), token.repeat(2), "z".repeat(1 << 20), format!("{token}é")];
    for at in 0..token.len() {
        let (before, after) = (&token[..at], &token[at + 1..]);
        typos.extend([before.to_owned(), format!("{before}{after}")]);
        typos.extend(["2", "x"].map(|other| format!("{before}{other}{after}")));
        typos.extend(after.split_at_checked(1).map(|(next, rest)| format!("{before}{next}{}{rest}", &token[at..=at])));
    }
    for typo in typos.iter().filter(|typo| *typo != token) {
        let report = law(10).replay(typo).check().fails("Replay is stale.");
        assert!(report.text().len() < 1000, "{report}");
    }
}
