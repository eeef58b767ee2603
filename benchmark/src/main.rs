//! Runs the benchmark and prints its tables as Markdown. docs/benchmark.md gives the method.

mod cargo;
mod page;
mod published;
mod races;
mod run;
mod scratch_crate;
mod sections;
mod table;
mod tool;
mod tune;
mod unseen;

use sections::SECTIONS;
use std::process::ExitCode;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn usage() -> String {
    let names: Vec<_> = SECTIONS.iter().map(|section| section.name).collect();
    format!(
        "Usage: autotest-benchmark [--write] [SECTION]...\n       autotest-benchmark tune SEEDS [BUG]...\n\n\
         Sections: {}. With none named, all of them run.\n\
         --write also puts their figures into docs/benchmark.md.\n\
         tune runs autotest alone on the published bugs, or on those whose file names contain a BUG.",
        names.join(", ")
    )
}

fn benchmark(arguments: &[String]) -> Result<()> {
    let has = |wanted: &str| arguments.iter().any(|argument| argument == wanted);
    if has("--help") || has("-h") {
        println!("{}", usage());
        return Ok(());
    }
    if let Some(("tune", rest)) = arguments.split_first().map(|(first, rest)| (first.as_str(), rest)) {
        return tune::run(rest);
    }
    let names: Vec<_> = arguments.iter().filter(|argument| *argument != "--write").collect();
    if let Some(unknown) = names.iter().find(|name| SECTIONS.iter().all(|section| section.name != **name)) {
        return Err(format!("`{unknown}` is not a section or an option\n\n{}", usage()).into());
    }
    for section in SECTIONS.iter().filter(|section| names.is_empty() || has(section.name)) {
        let started = Instant::now();
        let figures = (section.measure)()?;
        println!("## {}\n\n{figures}", section.title);
        if has("--write") {
            page::replace_figures(section.name, &figures)?;
        }
        eprintln!("{} took {:.0?}", section.name, started.elapsed());
    }
    Ok(())
}

fn main() -> ExitCode {
    match benchmark(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
