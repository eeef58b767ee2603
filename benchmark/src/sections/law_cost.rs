//! The CPU time that one more law adds to a test build.

use crate::Result;
use crate::scratch_crate::{AUTOTEST_DEPENDENCY, ScratchCrate};
use crate::table::Table;
use std::time::Duration;

const ROUNDS: usize = 3;
const MANY_LAWS: usize = 100;

/// Each is a law, and a method from its arguments on. They differ, as like methods would share their generic code.
const METHODS: [(&str, &str); 5] = [
    ("monotonic(|s| s.sold)", "count: u8) { self.sold += u64::from(count); }"),
    (
        "conserves(|s| s.shelf + s.sold)",
        "count: u64) { if count <= self.shelf { self.shelf -= count; self.sold += count; } }",
    ),
    ("idempotent", "name: String) { self.name = name; }"),
    (
        "ensures(|old, new| new.shelf >= old.shelf)",
        "boxes: u16, each: u8) { self.shelf += u64::from(boxes) * u64::from(each); }",
    ),
    (
        "atomic",
        "count: u32) -> Result<(), ()> { self.shelf = self.shelf.checked_sub(count.into()).ok_or(())?; Ok(()) }",
    ),
];

/// A block with this many methods, and one law on each.
fn block(laws: usize) -> String {
    let methods = METHODS.iter().cycle().take(laws).enumerate();
    let methods = methods.map(|(number, (law, rest))| format!("#[{law}]\npub fn call_{number}(&mut self, {rest}\n"));
    format!(
        "use autotest::prelude::*;\n\n\
         #[derive(Debug, Clone, PartialEq, Default)]\npub struct Shop {{ shelf: u64, sold: u64, name: String }}\n\n\
         #[autotest]\nimpl Shop {{\n{}}}\n",
        methods.collect::<String>()
    )
}

pub fn measure() -> Result<String> {
    let scratch = ScratchCrate::new("laws", AUTOTEST_DEPENDENCY)?;
    // Builds the dependencies, so that the rounds compile the block alone.
    scratch.build("")?;
    let (mut one, mut many) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        one = one.min(scratch.build(&block(1))?.0);
        many = many.min(scratch.build(&block(MANY_LAWS))?.0);
    }
    scratch.clean()?;
    let each = many.saturating_sub(one).as_secs_f64() / (MANY_LAWS - 1) as f64;
    let mut table = Table::new("`cargo test --no-run`, with the dependencies built", ["CPU time"]);
    table.row("A block of one method and one law", [format!("{:.2} s", one.as_secs_f64())]);
    table.row(&format!("A block of {MANY_LAWS} methods with one law each"), [format!("{:.2} s", many.as_secs_f64())]);
    table.row("**Compile time per law**", [format!("{each:.3} s")]);
    Ok(table.to_string())
}
