//! yaml-rust2 0.10.1: Rust's words for floats that are not finite are read as numbers
//!
//! Fixed in 0.10.2. Its changelog says that they are parsed "as strings instead of floats".

use autotest::prelude::*;
use yaml_rust2::Yaml;

fn holds(text: String) -> bool {
    let is_word = text.chars().all(char::is_alphabetic);
    !(is_word && matches!(Yaml::from_str(&text), Yaml::Integer(_) | Yaml::Real(_)))
}

#[property]
fn by_autotest(text: String) -> bool {
    holds(text)
}

#[cfg(feature = "peers")]
crate::peers::function!(holds(text: String));
