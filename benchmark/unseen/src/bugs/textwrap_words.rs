//! textwrap 0.14.0: wrapping cuts a word inside a character, and panics
//!
//! Fixed in 0.14.1, and checked at 0.14.2. Its changelog: "Fix panic in `find_words` due to string access outside of a
//! character boundary".

/// Any text is wrapped without a panic.
pub fn holds(text: String, width: u8) -> bool {
    textwrap::wrap(&text, usize::from(width));
    true
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(text: String, width: u8) -> bool {
    holds(text, width)
}

crate::peers::function!(holds(text: String, width: u8));
