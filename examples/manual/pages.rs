//! The pages of the documentation, and their fenced blocks.

use std::fs;
use std::path::{Path, PathBuf};

pub const PLACES: [&str; 3] = ["README.md", "docs", "autotest/src/manual"];

pub struct Page {
    pub path: PathBuf,
    pub text: String,
}

pub struct Block<'a> {
    pub language: &'a str,
    pub text: &'a str,
    /// Named after the page and the number of `rust` blocks up to here.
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
        for fenced in self.text.split("```").skip(1).step_by(2) {
            let (language, text) = fenced.split_once('\n').unwrap();
            if language == "rust" {
                number += 1;
                module = format!("{}_{number}", name.trim_start_matches('_'));
            }
            blocks.push(Block { language, text, module: module.clone() });
        }
        blocks
    }
}
