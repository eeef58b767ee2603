//! Tells a panic that the code at some place raised in its own words from one that a library raised in its name.
//!
//! Both have the same message and the same place, and an optimised build has no frames between them. The source differs.

use super::site::source_file;
use std::fs;
use std::path::Path;

/// What takes the words of a panic from its caller. Macros end in `!`.
const RAISERS: &[&str] = &[
    "expect",
    "expect_err",
    "panic_any",
    "panic!",
    "assert!",
    "debug_assert!",
    "unreachable!",
    "unimplemented!",
    "todo!",
];

/// Whether the code at this place chose the `words` of a panic. Where its source cannot be read, nothing shows that.
pub(super) fn chose_the_words(file: &str, line: usize, column: usize, words: &str) -> bool {
    let Some(path) = source_file(file) else { return false };
    let text = fs::read_to_string(&path).unwrap_or_default();
    let line = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let is_root = |folder: &&Path| folder.parent().is_some_and(|package| package.join("Cargo.toml").is_file());
    let root = path.ancestors().find(is_root).unwrap_or(&path);
    callees(line, column).iter().any(|name| RAISERS.contains(&name.as_str()) || has_helper(root, name, words))
}

/// The functions or macros whose calls may begin at `column`, without their paths.
fn callees(line: &str, column: usize) -> Vec<String> {
    // The compiler counts widths on a screen, where a tab has four, and a character beyond ASCII up to two.
    let chars: Vec<char> = line.replace('\t', "    ").chars().collect();
    let doubt = chars.iter().take(column).filter(|char| !char.is_ascii()).count();
    let starts = column.saturating_sub(1 + doubt)..chars.len().min(column + doubt);
    starts.filter_map(|start| callee(&chars[start..])).collect()
}

fn callee(code: &[char]) -> Option<String> {
    let mut path = String::new();
    let mut depth = 0;
    for &char in code {
        match char {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '(' | '!' => {
                let name = path.trim_end_matches(':').rsplit(':').next()?;
                return Some(if char == '!' { format!("{name}!") } else { name.to_owned() });
            }
            _ if char.is_alphanumeric() || "_:".contains(char) => path.push(char),
            _ => break,
        }
    }
    None
}

/// Whether a file at or below `path` has the `words`, and defines `name` as something whose panics name its caller.
fn has_helper(path: &Path, name: &str, words: &str) -> bool {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.flatten().any(|entry| !entry.path().is_symlink() && has_helper(&entry.path(), name, words));
    }
    let is_rust = path.extension().is_some_and(|extension| extension == "rs");
    let Some(text) = is_rust.then(|| fs::read_to_string(path).ok()).flatten() else { return false };
    let is_defined = match name.strip_suffix('!') {
        Some(name) => text.contains(&format!("macro_rules! {name} ")),
        None => text.split("#[track_caller]").skip(1).any(|after| {
            let signature = after.split_once("fn ").map_or("", |(_, signature)| signature);
            signature.split(['(', '<']).next() == Some(name)
        }),
    };
    is_defined && text.contains(&format!("\"{words}\""))
}

#[cfg(test)]
mod tests {
    use super::callees;

    #[test]
    fn a_column_leads_to_its_call() {
        assert_eq!(callees("    sum.expect(WORDS)", 9), ["expect"]);
        assert_eq!(callees("\t\t::std::panic!(\"no\")", 9), ["panic!"]);
        assert_eq!(callees("  checked::<u8>(a)", 3), ["checked"]);
        assert!(callees("get(\"价格\").expect(WORDS)", 13).contains(&"expect".to_owned()));
        assert!(callees("expect + a.expect(WORDS)", 1).is_empty());
        assert!(callees("", 5).is_empty());
    }
}
