//! svgtypes 0.16.1: an invalid `transform-origin` panics
//!
//! Fixed in 0.16.2. Its changelog: "Return an error instead of panicking on invalid `transform-origin` values".

use svgtypes::TransformOrigin;

/// Any text is parsed or refused, without a panic.
pub fn holds(text: String) -> bool {
    let _ = text.parse::<TransformOrigin>();
    true
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(text: String) -> bool {
    holds(text)
}

crate::peers::function!(holds(text: String));
