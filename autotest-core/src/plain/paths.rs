//! What can be named from the test's module, and how.

use super::types;
use crate::sketch::Reach;

fn is_within(module: &str, outer: &str) -> bool {
    module.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

fn parent(module: &str) -> &str {
    module.rsplit_once("::").map_or(module, |(parent, _)| parent)
}

/// Whether an item of the module `home` is visible `here`.
pub(super) fn is_visible(here: &str, home: &str, reach: Reach) -> bool {
    match reach {
        Reach::Module => is_within(here, home),
        Reach::Parent => is_within(here, parent(home)),
        Reach::Crate => here.split("::").next() == home.split("::").next(),
        Reach::Everywhere => true,
    }
}

/// A path to the type, without its arguments. `written` is code of this module that is known to name it, if any does.
///
/// Nothing tells whether a module is public, so a path goes only through those that are visible even if private.
pub(super) fn to_type(here: &str, type_name: &str, reach: Reach, written: &str) -> Option<String> {
    let (home, name) = types::path(type_name);
    let mut paths = written.split(|char: char| !(char.is_alphanumeric() || "_:".contains(char)));
    if let Some(path) = paths.find(|path| path.trim_end_matches(':').rsplit("::").next() == Some(name)) {
        return Some(path.trim_end_matches(':').to_owned());
    }
    if home == here {
        return Some(name.to_owned());
    }
    let below_the_root = &home[home.find("::").unwrap_or(home.len())..];
    (is_within(here, parent(home)) && is_visible(here, home, reach)).then(|| format!("crate{below_the_root}::{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_never_goes_through_a_module_that_may_be_private() {
        let path = |type_name, reach, written| to_type("shop::laws", type_name, reach, written);
        assert_eq!(path("shop::Item", Reach::Module, "").as_deref(), Some("crate::Item"));
        assert_eq!(path("shop::stock::Item<u8>", Reach::Parent, "").as_deref(), Some("crate::stock::Item"));
        assert_eq!(path("shop::stock::Item", Reach::Module, ""), None);
        assert_eq!(path("shop::stock::deep::Item", Reach::Everywhere, ""), None);
        assert_eq!(path("other::Item", Reach::Everywhere, ""), None);
        assert_eq!(path("other::Item", Reach::Everywhere, "Vec<them::Item>").as_deref(), Some("them::Item"));
    }
}
