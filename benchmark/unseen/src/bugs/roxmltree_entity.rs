//! roxmltree 0.20.0: an entity with unbalanced tags panics
//!
//! Fixed in 0.21.0, and checked at 0.21.1. Its changelog: "Possible panic when entity resolution yields unbalanced tags".

use roxmltree::{Document, ParsingOptions};

/// Any text is parsed or refused, without a panic.
pub fn holds(text: String) -> bool {
    let _ = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() });
    true
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(text: String) -> bool {
    holds(text)
}

crate::peers::function!(holds(text: String));
