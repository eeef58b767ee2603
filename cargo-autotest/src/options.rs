//! The command line. What is not ours is passed on to cargo or to the test harness.

use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// Which of cargo's commands need an option of `cargo test`.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// It decides which packages there are, so `cargo metadata` needs it too.
    Resolution,
    Target,
    Other,
}

/// The long name, the short one, the name of the value, and the sort.
const OF_CARGO: [(&str, Option<char>, Option<&str>, Sort); 27] = [
    ("package", Some('p'), Some("SPEC"), Sort::Other),
    ("workspace", None, None, Sort::Other),
    ("exclude", None, Some("SPEC"), Sort::Other),
    ("lib", None, None, Sort::Target),
    ("bin", None, Some("NAME"), Sort::Target),
    ("bins", None, None, Sort::Target),
    ("test", None, Some("NAME"), Sort::Target),
    ("tests", None, None, Sort::Target),
    ("example", None, Some("NAME"), Sort::Target),
    ("examples", None, None, Sort::Target),
    ("bench", None, Some("NAME"), Sort::Target),
    ("benches", None, None, Sort::Target),
    ("all-targets", None, None, Sort::Target),
    ("features", Some('F'), Some("FEATURES"), Sort::Other),
    ("all-features", None, None, Sort::Other),
    ("no-default-features", None, None, Sort::Other),
    ("manifest-path", None, Some("PATH"), Sort::Resolution),
    ("config", None, Some("KEY=VALUE"), Sort::Resolution),
    ("offline", None, None, Sort::Resolution),
    ("locked", None, None, Sort::Resolution),
    ("frozen", None, None, Sort::Resolution),
    ("jobs", Some('j'), Some("N"), Sort::Other),
    ("release", Some('r'), None, Sort::Other),
    ("profile", None, Some("NAME"), Sort::Other),
    ("no-fail-fast", None, None, Sort::Other),
    ("color", None, Some("WHEN"), Sort::Other),
    ("verbose", Some('v'), None, Sort::Other),
];

pub struct Options {
    /// For each law.
    pub time: Option<Duration>,
    pub only_builds: bool,
    pub is_quiet: bool,
    pub target: Option<String>,
    pub target_dir: Option<PathBuf>,
    /// Present if nextest is to build and to run, with these arguments.
    pub nextest: Option<Vec<String>>,
    /// The options for `cargo test`, and for `cargo metadata`.
    pub of_cargo: Vec<String>,
    pub of_metadata: Vec<String>,
    /// What the harness is given to choose tests by, and what it also needs to run them.
    pub filters: Vec<String>,
    pub of_harness: Vec<String>,
    pub threads: Option<NonZeroUsize>,
}

fn time(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(&text.trim().to_lowercase()).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| "it must be a length of time with its unit, such as 30s or 2h".to_owned())
}

fn flag(name: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue)
}

fn command() -> Command {
    let of_cargo = OF_CARGO.map(|(name, short, value, _)| {
        let option =
            value.map_or(flag(name), |value| Arg::new(name).long(name).value_name(value).action(ArgAction::Append));
        option.short(short).help_heading("As for cargo test")
    });
    Command::new("cargo-autotest")
        .bin_name("cargo autotest")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs the laws in an instrumented build: branches guide the search, and races are found in any crate")
        .args_override_self(true)
        .arg(Arg::new("filter").num_args(0..).value_name("FILTER").help("Run only the laws whose names contain this"))
        .arg(
            Arg::new("harness")
                .num_args(0..)
                .last(true)
                .value_name("ARGS")
                .help("--exact, --skip, --ignored, --test-threads"),
        )
        .arg(
            Arg::new("time")
                .long("time")
                .value_name("TIME")
                .value_parser(time)
                .help("How long each law is searched [default: 10s]"),
        )
        .arg(flag("no-run").help("Build, and run nothing"))
        .arg(flag("quiet").short('q').help("Show no progress"))
        .arg(
            Arg::new("nextest")
                .long("nextest")
                .value_name("ARGS")
                .num_args(1..)
                .allow_hyphen_values(true)
                .help("Run `cargo nextest ARGS` on the instrumented build"),
        )
        .args(of_cargo)
        .arg(Arg::new("target").long("target").value_name("TRIPLE").help_heading("As for cargo test"))
        .arg(Arg::new("target-dir").long("target-dir").value_name("DIRECTORY").help_heading("As for cargo test"))
}

fn harness() -> Command {
    Command::new("cargo-autotest")
        .bin_name("cargo autotest --")
        .no_binary_name(true)
        .args_override_self(true)
        .arg(Arg::new("filter").num_args(0..))
        .arg(Arg::new("skip").long("skip").action(ArgAction::Append))
        .arg(Arg::new("test-threads").long("test-threads").value_parser(clap::value_parser!(NonZeroUsize)))
        .args(["exact", "ignored", "include-ignored"].map(flag))
        // What a failing law has printed is shown anyway.
        .args(["nocapture", "no-capture", "show-output"].map(|name| flag(name).hide(true)))
}

fn values(matches: &ArgMatches, name: &str) -> Vec<String> {
    matches.get_many::<String>(name).into_iter().flatten().cloned().collect()
}

/// An option as it was given, if it was.
fn spelt(matches: &ArgMatches, name: &str, has_value: bool) -> Vec<String> {
    if has_value {
        values(matches, name).into_iter().map(|value| format!("--{name}={value}")).collect()
    } else {
        Vec::from_iter(matches.get_flag(name).then(|| format!("--{name}")))
    }
}

impl Options {
    /// Ends the process on an error, or after the help.
    pub fn parse(arguments: &[OsString]) -> Self {
        let ours = command().no_binary_name(true).get_matches_from(arguments);
        let harness = harness().get_matches_from(values(&ours, "harness"));
        let of_sort = |sort: Sort| {
            let options = OF_CARGO.iter().filter(|option| option.3 == sort);
            Vec::from_iter(options.flat_map(|(name, _, value, _)| spelt(&ours, name, value.is_some())))
        };
        let targets = Some(of_sort(Sort::Target)).filter(|targets| !targets.is_empty());
        let of_harness = [spelt(&harness, "ignored", false), spelt(&harness, "include-ignored", false)].concat();
        let filters = [values(&ours, "filter"), values(&harness, "filter"), spelt(&harness, "skip", true)];
        Self {
            time: ours.get_one("time").copied(),
            only_builds: ours.get_flag("no-run"),
            is_quiet: ours.get_flag("quiet"),
            target: ours.get_one("target").cloned(),
            target_dir: ours.get_one::<String>("target-dir").map(PathBuf::from),
            nextest: ours.contains_id("nextest").then(|| values(&ours, "nextest")),
            // Without a target, cargo would also run the examples in the documentation.
            of_cargo: [of_sort(Sort::Resolution), of_sort(Sort::Other), targets.unwrap_or(vec!["--tests".to_owned()])]
                .concat(),
            of_metadata: of_sort(Sort::Resolution),
            filters: [filters.concat(), spelt(&harness, "exact", false), of_harness.clone()].concat(),
            of_harness,
            threads: harness.get_one("test-threads").copied(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Options {
        Options::parse(&Vec::from_iter(line.split(' ').map(OsString::from)))
    }

    #[test]
    fn each_option_goes_to_whom_it_is_meant_for() {
        let options =
            parse("stock_ -p shop --time 5M --offline --test api -- --skip slow --ignored --test-threads 1 cart");
        assert_eq!(options.time, Some(Duration::from_secs(300)));
        assert_eq!(options.of_cargo, ["--offline", "--package=shop", "--test=api"]);
        assert_eq!(options.of_metadata, ["--offline"]);
        assert_eq!(options.filters, ["stock_", "cart", "--skip=slow", "--ignored"]);
        assert_eq!((options.of_harness, options.threads), (vec!["--ignored".to_owned()], NonZeroUsize::new(1)));
        assert_eq!(parse("--no-run").of_cargo, ["--tests"]);
        assert_eq!(parse("--nextest run --time 1").nextest.unwrap(), ["run", "--time", "1"]);
    }

    #[test]
    fn a_time_needs_a_unit() {
        assert!(time("10").is_err_and(|error| error.contains("such as 30s")) && time("0s").is_err());
    }
}
