//! Rewrites the marked parts of docs/benchmark.md.

use crate::{Result, cargo};
use std::fs;

pub fn replace_figures(section: &str, figures: &str) -> Result<()> {
    let path = cargo::package().join("../docs/benchmark.md");
    let page = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let (begin, end) = (format!("<!-- begin {section} -->"), format!("<!-- end {section} -->"));
    let missing = || format!("docs/benchmark.md needs `{begin}` and then `{end}`");
    let (before, rest) = page.split_once(&begin).ok_or_else(missing)?;
    let (_, after) = rest.split_once(&end).ok_or_else(missing)?;
    Ok(fs::write(path, format!("{before}{begin}\n\n{figures}\n{end}{after}"))?)
}
