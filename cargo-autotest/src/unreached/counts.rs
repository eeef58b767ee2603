//! How often each region of the source has run, in all the laws together.

use crate::discovery::Law;
use anyhow::{Context, Result};
use llvm_profparser::CoverageMapping;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// A line and a column in bytes, both from 1.
pub type Position = (usize, usize);

pub struct Region {
    pub start: Position,
    pub end: Position,
    pub has_run: bool,
}

/// By the real paths of their files. The profile of each law is in `scratch`, under its number.
pub fn read(laws: &[Law], scratch: &Path) -> Result<BTreeMap<PathBuf, Vec<Region>>> {
    let files = fs::read_dir(scratch)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let law_of = |file: &Path| {
        laws.get(file.file_name()?.to_str()?.strip_suffix(".profraw")?.split('.').next()?.parse::<usize>().ok()?)
    };
    let mut counts = BTreeMap::<PathBuf, Vec<Region>>::new();
    // Two binaries may have one function in two forms, so their profiles are kept apart.
    for binary in BTreeSet::from_iter(laws.iter().map(|law| &law.binary.path)) {
        let profiles =
            Vec::from_iter(files.iter().filter(|file| law_of(file).is_some_and(|law| law.binary.path == *binary)));
        if profiles.is_empty() {
            continue;
        }
        let profile =
            llvm_profparser::merge_profiles(&profiles).context("this rustc's counts of lines cannot be read")?;
        let report = CoverageMapping::new(std::slice::from_ref(binary), &profile, false)?.generate_report()?;
        for (file, result) in report.files {
            let regions = result.hits.into_iter().map(|(place, hits)| Region {
                start: (place.line_start, place.column_start),
                end: (place.line_end, place.column_end),
                has_run: hits > 0,
            });
            counts.entry(file.canonicalize().unwrap_or(file)).or_default().extend(regions);
        }
    }
    Ok(counts)
}
