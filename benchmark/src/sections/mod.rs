//! The parts of the benchmark. Each measures one thing and gives Markdown.

mod speed;

use crate::Result;

pub struct Section {
    pub name: &'static str,
    pub title: &'static str,
    pub measure: fn() -> Result<String>,
}

pub const SECTIONS: &[Section] = &[Section { name: "speed", title: "Speed", measure: speed::measure }];
