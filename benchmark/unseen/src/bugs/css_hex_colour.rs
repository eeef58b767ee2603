//! csscolorparser 0.8.3: a hex colour may have a plus sign for a digit
//!
//! Fixed in 0.8.4. Its changelog: "Reject invalid hex format with plus sign".

/// CSS has only hex digits after the hash.
pub fn holds(text: String) -> bool {
    let is_hex = |digits: &str| digits.chars().all(|digit| digit.is_ascii_hexdigit());
    csscolorparser::parse(&text).is_err() || text.trim().strip_prefix('#').is_none_or(is_hex)
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(text: String) -> bool {
    holds(text)
}

crate::peers::function!(holds(text: String));
