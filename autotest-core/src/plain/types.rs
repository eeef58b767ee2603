//! Questions about the compiler's names for types. A name of a form that is not known here is taken for an opaque type.

const NUMBERS: [&str; 14] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32", "f64"];

/// How a result tells of a refusal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrapper {
    Plain,
    Option,
    Result,
}

/// A return type.
#[derive(Clone, Copy)]
pub(super) struct Returns<'a> {
    pub wrapper: Wrapper,
    pub value: &'a str,
    pub error: &'a str,
}

impl<'a> Returns<'a> {
    pub(super) fn of(name: &'a str) -> Self {
        match (inside(name, "core::option::Option").as_deref(), inside(name, "core::result::Result").as_deref()) {
            (Some(&[value]), _) => Self { wrapper: Wrapper::Option, value, error: "" },
            (_, Some(&[value, error])) => Self { wrapper: Wrapper::Result, value, error },
            _ => Self { wrapper: Wrapper::Plain, value: name, error: "" },
        }
    }

    /// A pattern for an accepted or a refused result that holds the `inner` one.
    pub(super) fn pattern(self, is_refused: bool, inner: &str) -> String {
        match (self.wrapper, is_refused) {
            (Wrapper::Plain, _) => inner.to_owned(),
            (Wrapper::Option, false) => format!("Some({inner})"),
            (Wrapper::Option, true) => "None".to_owned(),
            (Wrapper::Result, false) => format!("Ok({inner})"),
            (Wrapper::Result, true) => format!("Err({inner})"),
        }
    }
}

fn split(list: &str) -> Vec<&str> {
    let (mut items, mut depth, mut from) = (Vec::new(), 0, 0);
    for (at, char) in list.char_indices() {
        match char {
            '<' | '(' | '[' => depth += 1,
            '>' if list[..at].ends_with('-') => {}
            '>' | ')' | ']' => depth -= 1,
            ',' if depth == 0 => {
                items.push(list[from..at].trim());
                from = at + 1;
            }
            _ => {}
        }
    }
    items.extend(Some(list[from..].trim()).filter(|last| !last.is_empty()));
    items
}

/// The type's arguments, if it is an instance of the one at `path`.
pub(super) fn inside<'a>(name: &'a str, path: &str) -> Option<Vec<&'a str>> {
    Some(split(name.strip_prefix(path)?.strip_prefix('<')?.strip_suffix('>')?))
}

pub(super) fn fields(name: &str) -> Option<Vec<&str>> {
    Some(split(name.strip_prefix('(')?.strip_suffix(')')?))
}

/// The module of a type and its own name, without its arguments.
pub(super) fn path(name: &str) -> (&str, &str) {
    let path = name.split('<').next().unwrap_or(name);
    path.rsplit_once("::").unwrap_or(("", path))
}

pub(super) fn is_number(name: &str) -> bool {
    NUMBERS.contains(&name)
}

pub(super) fn is_primitive(name: &str) -> bool {
    is_number(name) || name == "bool" || name == "char"
}

/// What follows a value of the type `whole` to reach the `part` of the type `wanted` with this number.
pub(super) fn accessor(whole: &str, wanted: &str, part: usize) -> Option<String> {
    if whole == wanted {
        return (part == 0).then(String::new);
    }
    if let Some(fields) = fields(whole) {
        let (at, _) = fields.iter().enumerate().filter(|(_, field)| **field == wanted).nth(part)?;
        return Some(format!(".{at}"));
    }
    let item = *inside(whole, "alloc::vec::Vec")?.first()?;
    let per_item = (0..).take_while(|&part| accessor(item, wanted, part).is_some()).count();
    Some(format!("[{}]{}", part.checked_div(per_item)?, accessor(item, wanted, part % per_item)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_counted_among_those_of_its_type() {
        assert_eq!(accessor("(a::Id, a::Pair<u8, u8>, a::Id)", "a::Id", 1).as_deref(), Some(".2"));
        assert_eq!(accessor("alloc::vec::Vec<(a::Id, u8, a::Id)>", "a::Id", 3).as_deref(), Some("[1].2"));
        assert_eq!(accessor("alloc::vec::Vec<u8>", "a::Id", 0), None);
    }

    #[test]
    fn an_arrow_closes_nothing() {
        let returns = Returns::of("core::result::Result<fn(u8, u8) -> u8, (a::B, u8)>");
        assert_eq!((returns.value, returns.error), ("fn(u8, u8) -> u8", "(a::B, u8)"));
    }
}
