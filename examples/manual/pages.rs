//! The pages of the documentation, and their fenced blocks.
//!
//! A `rust` block is a whole program. A `diff` block edits the program before it on its page, and a `rust,continued`
//! block adds to the end of that. So a page can show just what changes, and each stage is still compiled and run.

use std::fs;
use std::path::{Path, PathBuf};

pub const PLACES: [&str; 5] = ["README.md", "ARCHITECTURE.md", "docs", "docs/internals", "autotest/src/manual"];

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

pub struct Block<'a> {
    pub language: &'a str,
    pub text: &'a str,
    /// The whole program, if this block begins or changes one.
    pub program: Option<String>,
    /// Named after the page and the number of programs up to here.
    pub module: String,
}

pub fn all() -> Vec<Page> {
    let files = |place: PathBuf| match fs::read_dir(&place) {
        Ok(folder) => folder.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![place],
    };
    let paths = PLACES.iter().flat_map(|place| files(Path::new("..").join(place)));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| Page { text: fs::read_to_string(&path).unwrap(), path }).collect()
}

impl Page {
    pub fn blocks(&self) -> Vec<Block<'_>> {
        let name = self.path.to_string_lossy().to_lowercase().replace(|char: char| !char.is_alphanumeric(), "_");
        let (mut blocks, mut module, mut number) = (Vec::new(), String::new(), 0);
        let mut latest = String::new();
        for fenced in self.text.split("```").skip(1).step_by(2) {
            let (language, text) = fenced.split_once('\n').unwrap();
            let program = match language {
                "rust" => Some(text.to_owned()),
                "rust,continued" => Some(format!("{latest}\n{text}")),
                "diff" => Some(text.split("@@\n").fold(latest.clone(), |program, hunk| self.apply(hunk, &program))),
                _ => None,
            };
            if let Some(program) = &program {
                latest.clone_from(program);
                number += 1;
                module = format!("{}_{number}", name.trim_start_matches('_'));
            }
            blocks.push(Block { language, text, program, module: module.clone() });
        }
        blocks
    }

    /// A hunk has no line numbers, so its old lines must stand in the program exactly once.
    fn apply(&self, hunk: &str, program: &str) -> String {
        let without = |sign: char| -> String {
            let lines = hunk.lines().filter(|line| !line.starts_with(sign));
            lines.map(|line| format!("{}\n", line.get(1..).unwrap_or_default())).collect()
        };
        let old = without('+');
        let places = program.matches(&old).count();
        assert!(places == 1, "{}: this diff fits in {places} places:\n{hunk}", self.path.display());
        program.replacen(&old, &without('-'), 1)
    }
}
