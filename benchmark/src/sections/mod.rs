//! The parts of the benchmark. Each measures one thing and gives Markdown.

mod build_cost;
mod faults;
mod files;
mod finding;
mod instrumented;
mod law_cost;
mod long_failure;
mod mirroring;
mod published;
mod races;
mod retries;
mod scaling;
mod shrinking;
mod speed;
mod time;
mod unseen;

use crate::Result;

pub struct Section {
    pub name: &'static str,
    pub title: &'static str,
    pub measure: fn() -> Result<String>,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "published", title: "Published bugs", measure: published::measure },
    Section { name: "time", title: "Published bugs of time", measure: time::measure },
    Section { name: "unseen", title: "Unseen bugs", measure: unseen::measure_bugs },
    Section { name: "unseen-races", title: "Unseen races", measure: unseen::measure_races },
    Section { name: "finding", title: "Finding", measure: finding::measure },
    Section { name: "shrinking", title: "Shrinking", measure: shrinking::measure },
    Section { name: "long-failure", title: "Shrinking a long failure", measure: long_failure::measure },
    Section { name: "speed", title: "Speed", measure: speed::measure },
    Section { name: "instrumented", title: "Cost of instrumentation", measure: instrumented::measure_cost },
    Section { name: "memory", title: "Memory of a long search", measure: instrumented::measure_memory },
    Section { name: "mirroring", title: "Models", measure: mirroring::measure },
    Section { name: "races", title: "Races", measure: races::measure },
    Section { name: "faults", title: "Cost of faults", measure: faults::measure },
    Section { name: "files", title: "Files", measure: files::measure },
    Section { name: "retries", title: "Cost of idempotency", measure: retries::measure },
    Section { name: "scaling", title: "Scaling", measure: scaling::measure },
    Section { name: "build-cost", title: "Build cost", measure: build_cost::measure },
    Section { name: "law-cost", title: "Compile time per law", measure: law_cost::measure },
];
