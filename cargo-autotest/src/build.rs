//! The instrumented build, in a folder of its own inside cargo's target folder.

use crate::options::Options;
use crate::wrapper::{self, Orders};
use crate::{instrumentation, run};
use anyhow::{Context, Result, bail};
use cargo_config2::Config;
use cargo_metadata::{Metadata, MetadataCommand};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::{env, fs};
use temp_dir::TempDir;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Build {
    pub metadata: Metadata,
    pub target: String,
    /// autotest's folder in cargo's target folder, and that of this build in it.
    pub home: PathBuf,
    folder: PathBuf,
    pub counts_lines: bool,
    /// Holds the wrapper's orders.
    orders: TempDir,
}

fn check_version(metadata: &Metadata) -> Result<()> {
    let engines = Vec::from_iter(metadata.packages.iter().filter(|package| *package.name == "autotest-core"));
    match engines.iter().map(|engine| engine.version.to_string()).find(|version| version != VERSION) {
        _ if engines.is_empty() => {
            bail!("there are no laws to run, as no package here uses autotest: `cargo add autotest`")
        }
        Some(other) => bail!(
            "this is cargo-autotest {VERSION}, and the workspace uses autotest {other}: `cargo install cargo-autotest@{other}`"
        ),
        None => Ok(()),
    }
}

impl Build {
    pub fn prepare(options: &Options) -> Result<Self> {
        let config = Config::load()?;
        let targets = config.build_target_for_cli(&options.target)?;
        let target = targets.first().map_or_else(|| config.host_triple().map(str::to_owned), |it| Ok(it.clone()))?;
        // With all features, as any of them may be what brings autotest in.
        let of_metadata =
            [&options.of_metadata[..], &["--all-features".to_owned(), format!("--filter-platform={target}")]];
        let metadata = MetadataCommand::new().other_options(of_metadata.concat()).exec()?;
        check_version(&metadata)?;
        let target_dir = options.target_dir.as_deref().unwrap_or(metadata.target_directory.as_ref());
        let home = std::path::absolute(target_dir)?.join("autotest");
        let rustc = || Command::new(config.build.rustc.as_deref().unwrap_or("rustc".as_ref()));
        let (flags, folder) = instrumentation::prepare(&rustc, &target, &home)?;
        let counts_lines = !flags.of_members.is_empty();
        let members = metadata
            .workspace_packages()
            .into_iter()
            .filter_map(|it| Some(it.manifest_path.parent()?.into()))
            .collect();
        // Where a test runs this command, the wrapper is this program already.
        let inner = config.build.rustc_wrapper.clone().filter(|_| !wrapper::is_asked_for());
        let orders = TempDir::with_prefix("cargo-autotest-")?;
        fs::write(orders.child("orders"), serde_json::to_vec(&Orders { flags, members, inner })?)?;
        Ok(Self { metadata, target, home, folder, counts_lines, orders })
    }

    /// A cargo that builds in this way.
    fn cargo(&self) -> Result<Command> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.env("RUSTC_WRAPPER", env::current_exe()?).env(wrapper::VARIABLE, self.orders.child("orders"));
        cargo.env("CARGO_TARGET_DIR", &self.folder).env("CARGO_BUILD_BUILD_DIR", &self.folder);
        // Optimised code is slower both to build and to run when it is built incrementally.
        cargo.env("CARGO_INCREMENTAL", "0");
        // The profile tells build scripts how to compile C.
        cargo.env("CARGO_BUILD_TARGET", &self.target).env("CARGO_PROFILE_TEST_OPT_LEVEL", "2");
        Ok(cargo)
    }

    pub fn cargo_test(&self, options: &Options) -> Result<Command> {
        let mut cargo = self.cargo()?;
        cargo.arg("test").arg(format!("--target={}", self.target)).args(&options.of_cargo);
        Ok(cargo)
    }

    /// False if cargo has said why it could not.
    pub fn compile(&self, options: &Options) -> Result<bool> {
        let mut cargo = self.cargo_test(options)?;
        cargo.arg("--no-run").args(options.is_quiet.then_some("--quiet"));
        Ok(cargo.status().context("cargo cannot be started")?.success())
    }

    pub fn hand_to_nextest(&self, options: &Options, arguments: &[String]) -> Result<ExitCode> {
        let mut cargo = self.cargo()?;
        cargo.arg("nextest").args(arguments).envs(run::settings(self, options));
        Ok(if cargo.status().context("cargo cannot be started")?.success() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
