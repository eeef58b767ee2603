//! Makes a module of each program in the documentation, for `blocks.rs`.

#[allow(dead_code, reason = "`check.rs` uses the rest")]
mod pages;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let (out, mut modules) = (PathBuf::from(env::var_os("OUT_DIR").unwrap()), String::new());
    for place in pages::PLACES {
        println!("cargo::rerun-if-changed=../{place}");
    }
    for page in pages::all() {
        for block in page.blocks() {
            let Some(program) = block.program else { continue };
            let file = out.join(&block.module).with_extension("rs");
            fs::write(&file, program).unwrap();
            writeln!(modules, "mod {} {{ use autotest::prelude::*; include!({file:?}); }}", block.module).unwrap();
        }
    }
    fs::write(out.join("blocks.rs"), modules).unwrap();
}
