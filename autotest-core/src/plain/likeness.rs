//! How a result is compared with a model's, which may be of another type.

use super::types::{self, Returns, Wrapper};

/// The containers of the standard library that have `==` and `Debug` if their items do.
const PLAIN: [&str; 5] =
    ["core::option::Option", "core::result::Result", "alloc::vec::Vec", "alloc::string::String", "str"];
const LISTS: [&str; 2] = ["alloc::vec::Vec", "alloc::collections::vec_deque::VecDeque"];

/// An assertion that the two values agree. With `is_comparable`, the first is known to have `==` and `Debug`.
pub(super) fn assertion([own, twin]: [&str; 2], [a, b]: [&str; 2], is_comparable: bool) -> Option<String> {
    if a == b && (is_comparable || is_plain(a)) {
        return Some(format!("assert_eq!({own}, {twin});"));
    }
    let referent = |ty| Returns::of(ty).value.strip_prefix('&').filter(|_| Returns::of(ty).wrapper == Wrapper::Option);
    let is_referred_to =
        |owned, lent| Returns::of(owned).wrapper == Wrapper::Option && referent(lent) == Some(Returns::of(owned).value);
    if is_comparable && is_referred_to(a, b) {
        return Some(format!("assert_eq!({own}.as_ref(), {twin});"));
    }
    if is_comparable && is_referred_to(b, a) {
        return Some(format!("assert_eq!({own}, {twin}.as_ref());"));
    }
    reads_alike(a, b).then(|| format!("assert_eq!(format!(\"{{:?}}\", {own}), format!(\"{{:?}}\", {twin}));"))
}

fn is_plain(ty: &str) -> bool {
    let mut paths = ty.split(|char: char| !(char.is_alphanumeric() || "_:".contains(char)));
    paths.all(|path| path.is_empty() || types::is_primitive(path) || PLAIN.contains(&path))
}

/// Whether equal values of the two types have the same `Debug` text, which shows no reference.
pub(super) fn reads_alike(a: &str, b: &str) -> bool {
    // The order of a hash table differs from one to the next, and zero has two signs.
    outline(a) == outline(b) && !["Hash", "f32", "f64"].iter().any(|word| a.contains(word))
}

fn outline(ty: &str) -> String {
    let list = |items: Vec<&str>| Vec::from_iter(items.into_iter().map(outline)).join(", ");
    if let Some(referent) = ty.strip_prefix("&mut ").or(ty.strip_prefix('&')) {
        return outline(referent);
    }
    if let Some(fields) = types::fields(ty) {
        return format!("({})", list(fields));
    }
    let slice = ty.strip_prefix('[').and_then(|ty| ty.strip_suffix(']')).map(|item| vec![item]);
    if let Some(item) = slice.or_else(|| LISTS.iter().find_map(|path| types::inside(ty, path))) {
        return format!("[{}]", list(item));
    }
    match Returns::of(ty) {
        Returns { wrapper: Wrapper::Option, value, .. } => format!("Option<{}>", outline(value)),
        Returns { wrapper: Wrapper::Result, value, error } => format!("Result<{}>", list(vec![value, error])),
        _ => ty.replace("alloc::string::String", "str"),
    }
}
