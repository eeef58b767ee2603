//! The environment variables.

use super::process::{self, Message};
use std::env;
use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const CI_SEED: u64 = 0;

#[derive(Clone)]
pub(super) struct Environment {
    pub seed: u64,
    /// The seed was given or implied, so nothing else may vary from run to run.
    pub is_fixed: bool,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub replay: Option<String>,
    pub simulates: bool,
    pub corpus: Option<PathBuf>,
}

/// The value of a variable. An empty one counts as not set.
fn text(name: &str) -> Option<String> {
    env::var_os(name).map(|value| value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

fn parsed<T>(name: &str, wanted: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
    let error =
        |value: &str| format!("{name} is {:?}, and must be {wanted}", value.chars().take(60).collect::<String>());
    text(name).map(|value| parse(&value.to_lowercase()).ok_or_else(|| error(&value))).transpose()
}

fn number(text: &str) -> Option<u64> {
    let digits = text.replace(['_', ',', ' '], "");
    digits.strip_prefix("0x").map_or_else(|| digits.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok())
}

fn switch(text: &str) -> Option<bool> {
    let is_among = |words: [&str; 4]| words.contains(&text);
    is_among(["true", "1", "yes", "on"]).then_some(true).or(is_among(["false", "0", "no", "off"]).then_some(false))
}

fn is_ci() -> bool {
    match text("CI") {
        Some(value) => switch(&value.to_lowercase()).unwrap_or(true),
        // The crate knows the services that do not set `CI`, all but TeamCity.
        None => is_ci::uncached() || text("TEAMCITY_VERSION").is_some(),
    }
}

impl Environment {
    pub(super) fn read() -> Result<Self, String> {
        let seed = parsed("AUTOTEST_SEED", "a whole number from 0 to 18446744073709551615", number)?
            .or(is_ci().then_some(CI_SEED));
        let time = |text: &str| humantime::parse_duration(text).ok().filter(|time| !time.is_zero());
        Ok(Self {
            seed: seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 24),
            is_fixed: seed.is_some(),
            cases: parsed("AUTOTEST_CASES", "a whole number, such as 5000, or 0 to run replays only", number)?,
            time: parsed("AUTOTEST_TIME", "a length of time with its unit, such as 30s or 2h", time)?,
            replay: text("AUTOTEST_REPLAY"),
            corpus: env::var_os("AUTOTEST_CORPUS").filter(|folder| !folder.is_empty()).map(PathBuf::from),
            simulates: parsed("AUTOTEST_SIMULATE", "`on` or `off`", switch)?.unwrap_or(true),
        })
    }
}

static REPLAY_IS_CLAIMED: AtomicBool = AtomicBool::new(false);

/// The token in `AUTOTEST_REPLAY` has met its law.
pub(super) fn claim_replay() {
    REPLAY_IS_CLAIMED.store(true, Relaxed);
    process::tell_parent(Message::ReplayClaimed, "");
}

/// No single law can tell, so this is for when the process ends. It is no failure: the law may be in another binary.
#[cfg(unix)]
pub(super) fn warn_of_unclaimed_replay() {
    if text("AUTOTEST_REPLAY").is_some() && !REPLAY_IS_CLAIMED.load(Relaxed) && process::errand().is_none() {
        let warning = b"warning: the token in AUTOTEST_REPLAY was not run: it belongs to none of the laws above\n";
        let _ = std::io::Write::write_all(&mut std::io::stderr(), warning);
    }
}

/// Whether escape codes mean anything to the stream.
fn is_capable_terminal(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && text("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub(super) fn wants_colour(stream: &impl IsTerminal) -> bool {
    is_capable_terminal(stream) && text("NO_COLOR").is_none()
}

/// What the user's terminal can show.
#[derive(Clone, Copy, Default)]
pub(super) struct Terminals {
    pub stdout_has_colour: bool,
    pub shows_progress: bool,
}

impl Terminals {
    /// A child writes to a pipe, so it has been told.
    pub(super) fn of_the_tests() -> Self {
        let own = || Self {
            stdout_has_colour: wants_colour(&std::io::stdout()),
            shows_progress: is_capable_terminal(&std::io::stderr()),
        };
        process::errand().map_or_else(own, |errand| errand.terminals)
    }
}

/// Whether `NAME=value command` may not work in the user's shell. PowerShell sets this variable on every system.
pub(super) fn may_be_powershell() -> bool {
    cfg!(windows) || text("PSModulePath").is_some()
}

/// proptest reads it once for the whole process, and a strategy takes it in as it is built, out of autotest's reach.
const PROPTEST_SIZES: &str = "PROPTEST_MAX_DEFAULT_SIZE_RANGE";

fn proptest_sizes() -> Option<String> {
    text(PROPTEST_SIZES).filter(|_| cfg!(feature = "proptest"))
}

/// What else may have made a token stale.
pub(super) fn doubt_about_generators() -> String {
    let doubt = |_| format!(". {PROPTEST_SIZES} is set, which changes the values of strategies: unset it");
    proptest_sizes().map(doubt).unwrap_or_default()
}

/// What a token that is made now may depend on.
pub(super) fn caveat_about_tokens() -> Option<String> {
    let caveat = "A token with a collection from proptest holds only under";
    proptest_sizes().map(|sizes| format!("{caveat} {PROPTEST_SIZES}={sizes}. Unset that for one that lasts."))
}
