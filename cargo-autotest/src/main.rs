//! `cargo autotest` runs the laws of a workspace in a build that the compiler has instrumented.
//!
//! This one program has three parts to play. The user starts it. It then has cargo start it in place of rustc, to add
//! flags, and in place of each test binary, to learn how cargo would run that.

mod build;
mod condvars;
mod discovery;
mod instrumentation;
mod options;
mod run;
mod summary;
mod unreached;
mod wrapper;

use anyhow::{Result, bail};
use build::Build;
use options::Options;
use std::env;
use std::ffi::OsString;
use std::process::ExitCode;
use temp_dir::TempDir;

fn test(options: &Options) -> Result<ExitCode> {
    let build = Build::prepare(options)?;
    if let Some(arguments) = &options.nextest {
        return build.hand_to_nextest(options, arguments);
    }
    if !build.compile(options)? {
        return Ok(ExitCode::FAILURE);
    }
    if options.only_builds {
        return Ok(ExitCode::SUCCESS);
    }
    let laws = discovery::laws(&build, options)?;
    if laws.is_empty() {
        bail!(
            "there are no laws to run: put one such as `#[property]` on a function, or widen the filter and the targets"
        );
    }
    let scratch = TempDir::with_prefix("cargo-autotest-")?;
    let outcomes = run::all(&laws, &build, options, scratch.path())?;
    summary::print(&laws, &outcomes);
    if outcomes.iter().any(run::Outcome::has_failed) {
        return Ok(ExitCode::FAILURE);
    }
    if outcomes.iter().any(|outcome| outcome.cases > 0) {
        unreached::print(&build, &laws, scratch.path());
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let arguments = Vec::<OsString>::from_iter(env::args_os().skip(1));
    let ending = match arguments.split_first() {
        Some((word, rest)) if word == "autotest" => test(&Options::parse(rest)),
        Some((word, rest)) if word == discovery::RECORD => discovery::record(rest),
        Some(_) if wrapper::is_asked_for() => wrapper::compile(&arguments),
        _ => test(&Options::parse(&arguments)),
    };
    ending.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}
