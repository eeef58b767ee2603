//! Markdown tables.

use std::fmt;

/// The first column names the row, and the others hold figures.
pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new<'a>(corner: &str, headings: impl IntoIterator<Item = &'a str>) -> Self {
        let mut table = Self(Vec::new());
        table.row(corner, headings.into_iter().map(String::from));
        table
    }

    pub fn row(&mut self, name: &str, cells: impl IntoIterator<Item = String>) {
        self.0.push([name.to_owned()].into_iter().chain(cells).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, row) in self.0.iter().enumerate() {
            writeln!(formatter, "| {} |", row.join(" | "))?;
            if index == 0 {
                writeln!(formatter, "|---|{}", "--:|".repeat(row.len() - 1))?;
            }
        }
        Ok(())
    }
}

/// The number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// The number with one decimal while it is small enough for that to matter.
pub fn rounded(number: f64) -> String {
    if number < 99.95 { format!("{number:.1}") } else { grouped(number.round() as u64) }
}

/// A time in nanoseconds, with its ratio to a baseline.
pub fn against(nanoseconds: f64, baseline: f64) -> String {
    format!("{}x ({} ns)", rounded(nanoseconds / baseline), rounded(nanoseconds))
}
