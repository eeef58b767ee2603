//! Tells the macros of std, tokio, futures, anyhow and eyre from others of the same name, which may take other input.
//!
//! An attribute cannot resolve a name, so this looks for definitions and imports in the text of the package's files.

use crate::parse::files::rust_files;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{env, fs};

const KNOWN_CRATES: [&str; 8] = ["std", "core", "alloc", "tokio", "futures", "futures_util", "anyhow", "eyre"];
/// Stands for all the names of a glob, or of an `extern crate`.
const EVERY_NAME: &str = "*";

/// The names that one file may give to macros.
#[derive(Default)]
struct Names {
    defined: Vec<String>,
    /// Each with the crate that it comes from.
    imported: Vec<(String, String)>,
}

/// Whether the path names a macro of one of the known crates. One that `is_in_prelude` needs no import.
pub(super) fn is_known(path: &syn::Path, is_in_prelude: bool) -> bool {
    let Some(ident) = path.get_ident() else {
        return path.segments.first().is_some_and(|root| KNOWN_CRATES.iter().any(|known| root.ident == known));
    };
    let name = ident.to_string();
    let file = ident.span().unwrap().local_file().and_then(|file| std::path::absolute(file).ok()).unwrap_or_default();
    let here = names_in(&file);
    if let Some(verdict) = here.iter().find_map(|names| names.verdict(&name)) {
        return verdict;
    }
    let sources = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("src");
    let around = names_in(file.parent().filter(|folder| !folder.starts_with(&sources)).unwrap_or(&sources));
    !around.iter().any(|names| names.defined.contains(&name))
        && (is_in_prelude || around.iter().any(|names| names.may_import_known(&name)))
}

/// Those of a file, or of each file in a folder. They are read once for all the bodies of a crate.
fn names_in(path: &Path) -> Arc<[Names]> {
    static READ: Mutex<BTreeMap<PathBuf, Arc<[Names]>>> = Mutex::new(BTreeMap::new());
    let read = || {
        let files = if path.is_dir() { rust_files(path) } else { vec![path.to_owned()] };
        files.iter().filter_map(|file| fs::read_to_string(file).ok()).map(|text| Names::of(&text)).collect()
    };
    READ.lock().unwrap_or_else(PoisonError::into_inner).entry(path.to_owned()).or_insert_with(read).clone()
}

impl Names {
    fn of(text: &str) -> Self {
        let code = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
        let mut names = Self::default();
        for statement in code.split(';') {
            let words = words(statement);
            for at in 0..words.len() {
                match words[at..] {
                    ["macro_rules", name, ..] => names.defined.push(name.to_owned()),
                    ["extern", "crate", root, ..] => names.imported.push((EVERY_NAME.to_owned(), root.to_owned())),
                    ["use", "::", root, "::", ref tree @ ..] | ["use", root, "::", ref tree @ ..] => {
                        names.import(root, tree)
                    }
                    _ => {}
                }
            }
        }
        names
    }

    fn import(&mut self, root: &str, tree: &[&str]) {
        // What comes from the crate itself is found where it is defined, or first imported.
        if !["crate", "self", "super"].contains(&root) {
            let leaves = (0..tree.len()).filter(|&at| !matches!(tree.get(at + 1), Some(&("::" | "as"))));
            self.imported.extend(leaves.map(|at| (tree[at].to_owned(), root.to_owned())));
        }
    }

    /// Whether the name is that of a known macro, if this file settles it.
    fn verdict(&self, name: &str) -> Option<bool> {
        if self.defined.iter().any(|defined| defined == name) {
            return Some(false);
        }
        let imports = self.imported.iter().filter(|(imported, _)| imported == name);
        imports.map(|(_, root)| KNOWN_CRATES.contains(&root.as_str())).min()
    }

    fn may_import_known(&self, name: &str) -> bool {
        self.imported.iter().any(|(imported, root)| {
            let is_whole_crate = imported == EVERY_NAME && (root == "tokio" || root == "futures");
            is_whole_crate || (imported == name && KNOWN_CRATES.contains(&root.as_str()))
        })
    }
}

/// The identifiers, `::` and `*` of the text.
fn words(text: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ if rest.starts_with("::") => "::".len(),
            _ => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        if is_in_word(first) || word == "::" || word == EVERY_NAME {
            words.push(word);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn a_definition_or_an_import_settles_a_name() {
        let names = Names::of(
            "use ::tokio::{select, time::sleep};
             pub use sql::{format::Style, join, write as put};
             use crate::print;
             // macro_rules! assert {}
             macro_rules! vec { () => {} }",
        );
        let verdicts = ["select", "join", "vec", "format", "write", "print", "assert"].map(|name| names.verdict(name));
        assert_eq!(verdicts, [Some(true), Some(false), Some(false), None, None, None, None]);
    }

    #[test]
    fn only_a_known_crate_brings_in_all_its_macros() {
        assert!(Names::of("#[macro_use] extern crate futures;").may_import_known("select"));
        assert!(Names::of("use tokio::*;").may_import_known("select"));
        assert!(!Names::of("use sql::*; use std::io::*;").may_import_known("select"));
    }
}
