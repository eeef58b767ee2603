//! Each layer of the crate imports only those that `lib.rs` declares before it.

use std::fs;
use std::path::{Path, PathBuf};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// What the code reaches for at the root of the crate, from a module so many levels `deep`.
fn roots_named(code: &str, deep: usize) -> Vec<String> {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines
        .collect::<String>()
        .replace("$crate::", "")
        .replace("\"crate::", "")
        .replace(&"super::".repeat(deep.max(2)), "crate::");
    let word = |rest: &str| rest.chars().take_while(|char| char.is_alphanumeric() || *char == '_').collect();
    code.split("crate::").skip(1).map(word).collect()
}

#[test]
fn imports_run_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let layers: Vec<&str> = root
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert_eq!(layers.len(), fs::read_dir(&source).unwrap().count() - 1, "all but `lib.rs` lies in a layer");
    for (position, layer) in layers.iter().enumerate() {
        for file in files_under(&source.join(layer)) {
            let deep = file.strip_prefix(&source).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            for named in roots_named(&fs::read_to_string(&file).unwrap(), deep) {
                // An exported macro has no other path.
                let is_allowed = layers[..=position].contains(&named.as_str()) || named.starts_with("__");
                assert!(is_allowed, "{} imports `crate::{named}`, which is no layer before `{layer}`", file.display());
            }
        }
    }
}

#[test]
fn every_way_to_the_root_is_seen() {
    let code = "use crate::run::Case;\nuse super::super::laws;\nuse crate::{Report};\n// crate::api\nuse super::near;";
    assert_eq!(roots_named(code, 2), ["run", "laws", ""]);
}

#[test]
fn no_two_types_share_a_name() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    // These stand in for a type of the same name on other systems, or in builds without tokio.
    let stand_ins = [source.join("host/runtime/absent.rs")];
    let mut seen = std::collections::BTreeMap::new();
    for file in files_under(&source).into_iter().filter(|file| !stand_ins.contains(file)) {
        for line in fs::read_to_string(&file).unwrap().lines() {
            let item = line.split_once(' ').filter(|_| line.starts_with("pub")).map_or(line, |(_, item)| item);
            let mut words = item.split(|char: char| !char.is_alphanumeric());
            if let (Some("struct" | "enum" | "trait" | "type"), Some(name)) = (words.next(), words.next()) {
                assert_eq!(seen.insert(name.to_owned(), file.clone()), None, "`{name}` is also in {}", file.display());
            }
        }
    }
}
