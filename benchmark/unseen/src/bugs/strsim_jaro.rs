//! strsim 0.9.2: `jaro` finds no likeness between equal strings of one character
//!
//! Fixed in 0.9.3. Its changelog: "Fix Jaro and Jaro-Winkler when the arguments have lengths of 1 and are equal".

pub fn holds(left: String, right: String) -> bool {
    (strsim::jaro(&left, &right) == 1.0) == (left == right)
}

#[cfg(feature = "autotest")]
#[autotest::property]
fn by_autotest(left: String, right: String) -> bool {
    holds(left, right)
}

crate::peers::function!(holds(left: String, right: String));
