//! A helper's constants are found in the other files of a real cargo project.

#[path = "setups/project.rs"]
#[allow(dead_code, reason = "one project needs only a part")]
mod project;

const LAW: &str = "mod rates;

#[autotest::property(should_fail)]
fn rates_are_paid(amount: u64) -> bool {
    rates::of(amount) > 0
}";

#[test]
fn files_are_read_however_they_were_saved_and_stray_ones_do_no_harm() {
    let rates = "\u{feff}// Größe\r\npub fn of(amount: u64) -> u64 {\r\n    u64::from(amount != 90_417)\r\n}\r\n";
    let project = project::Project::new("helper_files", "2024", "[dev-dependencies]\nautotest = { $autotest }")
        .with("src/lib.rs", &format!("#![cfg(test)]\n{LAW}"))
        .with("src/rates/mod.rs", rates)
        .with("src/draft.rs", "fn of( { \"half typed")
        .with("src/namesake.rs", "fn of() {}")
        .with("src/empty.rs", "");
    let printed = project.cargo("test --lib");
    assert!(printed.succeeded && printed.text.contains("1 passed"), "{}", printed.text);
}
