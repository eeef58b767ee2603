//! Watches the worker thread, and tells the story of a case that hangs or kills the process.
//!
//! The worker publishes only its script and how far it has got. The calls are recovered by running that script again
//! on another thread, which stops short of the fatal one.

use super::{About, Pass, crash, environment};
use crate::machine::Settings;
use crate::report::{Death, Evidence, Origin, Report, Story};
use crate::source::Source;
use crate::tape::Choice;
use crate::trial::{Factory, Script, Subject, Trial, Vacancy, Verdict};
use crate::{panics, token};
use std::io::{IsTerminal, Write};
use std::sync::atomic::{
    AtomicBool, AtomicU8, AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(25);
/// A run shows its progress once it has taken this long.
const QUIET_PERIOD: Duration = Duration::from_secs(2);
const STACK_BYTES: usize = 8 << 20;
const IDLE: usize = usize::MAX;

/// The worker's signs of life. Only the worker writes the counters, so they need no costly atomic additions.
#[derive(Default)]
pub(crate) struct Pulse {
    beats: AtomicUsize,
    /// The position of the running call in its case.
    position: AtomicUsize,
    runs: AtomicUsize,
    script: Mutex<Option<Script>>,
    is_shrinking: AtomicBool,
    is_abandoned: AtomicBool,
    /// Nonzero while the worker waits, in its last moments, for its story to be told.
    pub(super) dying: AtomicU8,
}

impl Pulse {
    #[inline(always)]
    pub(crate) fn beat(&self) {
        self.beats.store(self.beats.load(Relaxed).wrapping_add(1), Relaxed);
    }

    #[inline(always)]
    pub(crate) fn reach(&self, position: usize) {
        self.position.store(position, Relaxed);
    }

    pub(super) fn set_shrinking(&self) {
        self.is_shrinking.store(true, Relaxed);
        self.runs.store(0, Relaxed);
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    /// The same subject, which publishes each script that it runs.
    pub(super) fn watch(self: &Arc<Self>, subject: Box<dyn Subject>) -> Box<dyn Subject> {
        Box::new(Watched { subject, pulse: self.clone() })
    }
}

struct Watched {
    subject: Box<dyn Subject>,
    pulse: Arc<Pulse>,
}

impl Subject for Watched {
    fn run(&mut self, trial: &mut Trial<'_>) -> Verdict {
        *self.pulse.script.lock().unwrap_or_else(PoisonError::into_inner) = Some(trial.script.clone());
        self.pulse.runs.store(self.pulse.runs.load(Relaxed).wrapping_add(1), Relaxed);
        self.pulse.beat();
        let verdict = self.subject.run(trial);
        self.pulse.reach(IDLE);
        verdict
    }

    fn source(&self) -> &Source {
        self.subject.source()
    }

    fn vacancy(&self) -> Option<Vacancy> {
        self.subject.vacancy()
    }

    fn summary(&self) -> String {
        self.subject.summary()
    }

    fn steps(&self) -> Option<usize> {
        self.subject.steps()
    }
}

/// Starts a thread that runs cases. It has the test's name, for the messages of the Rust runtime.
fn spawn(pulse: Arc<Pulse>, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    let builder =
        thread::Builder::new().name(thread::current().name().unwrap_or("autotest").to_owned()).stack_size(STACK_BYTES);
    let body = move || {
        panics::silence_this_thread();
        let _guard = crash::Guard::new(pulse);
        work();
    };
    builder.spawn(body).map(drop)
}

/// Runs `work` on a thread of its own. A thread that hangs is left behind, so that the other tests can finish.
pub(super) fn supervise(
    about: &About,
    settings: &Settings,
    factory: &Factory,
    work: impl FnOnce(Arc<Pulse>) -> Result<Pass, Report> + Send + 'static,
) -> Result<Pass, Report> {
    let (pulse, (sender, outcome)) = (Arc::new(Pulse { position: IDLE.into(), ..Pulse::default() }), mpsc::channel());
    let shared = pulse.clone();
    spawn(pulse.clone(), move || drop(sender.send(panics::catch(|| work(shared)))))
        .map_err(|error| Report::of_misuse(about, &format!("its thread could not be started: {error}")))?;
    let (timeout, mut progress) =
        (settings.timeout.unwrap_or(DEFAULT_TIMEOUT), Progress { started: Instant::now(), shown: None });
    // Polls are counted in place of the time, so that a suspended machine or a debugger causes no alarm.
    let (mut last_beat, mut silence) = (0, Duration::ZERO);
    loop {
        match outcome.recv_timeout(POLL) {
            Ok(Ok(outcome)) => return outcome,
            Ok(Err(caught)) => {
                return Err(Report::of_misuse(about, &format!("autotest itself panicked, which is a bug: {caught}")));
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Report::of_misuse(about, "its thread ended without a verdict"));
            }
            Err(RecvTimeoutError::Timeout) => progress.show(about, &pulse),
        }
        if let Some(death) = crash::death(pulse.dying.load(Acquire)) {
            // What the harness has captured dies with the process.
            let report = Report::of_death(about, death, &recover(about, factory, &pulse, timeout));
            let _ = writeln!(std::io::stderr(), "\n{}", report.render(environment::wants_colour(&std::io::stderr())));
            pulse.dying.store(0, Release);
        }
        let beat = pulse.beats.load(Relaxed);
        silence =
            if beat == last_beat && pulse.position.load(Relaxed) != IDLE { silence + POLL } else { Duration::ZERO };
        last_beat = beat;
        if silence >= timeout {
            pulse.is_abandoned.store(true, Relaxed);
            return Err(Report::of_death(about, Death::TimedOut(timeout), &recover(about, factory, &pulse, timeout)));
        }
    }
}

/// The case that the worker is in, up to the call that it is making.
fn recover(about: &About, factory: &Factory, worker: &Pulse, timeout: Duration) -> Evidence {
    let (script, fatal) =
        (worker.script.lock().unwrap_or_else(PoisonError::into_inner).clone(), worker.position.load(Relaxed));
    let (factory, pulse, (sender, calls)) = (factory.clone(), Arc::<Pulse>::default(), mpsc::channel());
    let _ = spawn(pulse.clone(), move || {
        let (Some(script), Ok(mut subject)) = (script, factory(pulse)) else { return };
        let is_function = subject.steps().is_none();
        let mut gate = |position: usize, tape: &[Choice], story: Option<&Story>| {
            sender.send((tape.to_vec(), story.cloned().unwrap_or_default(), is_function)).is_ok() && position < fatal
        };
        let _ =
            subject.run(&mut Trial { story: Some(&mut Story::default()), gate: Some(&mut gate), ..Trial::of(&script) });
    });
    // The narrator may hang as well, say on a lock that the worker holds. What it has told by then is all there is.
    let patience = timeout.clamp(Duration::from_secs(1), Duration::from_secs(5));
    let (tape, story, is_function) =
        std::iter::from_fn(|| calls.recv_timeout(patience).ok()).last().unwrap_or_default();
    let token = token::encode(about.id(), &tape).filter(|_| crate::tape::children(&tape, None).len() > fatal);
    Evidence { story, token, origin: Origin::Unshrunk, is_function, irrelevant: Vec::new() }
}

/// A line on the terminal that a long run keeps up to date.
struct Progress {
    started: Instant,
    shown: Option<Instant>,
}

impl Progress {
    fn show(&mut self, about: &About, pulse: &Pulse) {
        let is_due = self.shown.map_or(self.started.elapsed() > QUIET_PERIOD, |shown| shown.elapsed() > 10 * POLL);
        if is_due && std::io::stderr().is_terminal() {
            let doing = if pulse.is_shrinking.load(Relaxed) { "shrinking" } else { "searching" };
            let line = format!(
                "{:.40}: {doing}, {} cases in {}s",
                about.name,
                pulse.runs.load(Relaxed),
                self.started.elapsed().as_secs()
            );
            let _ = std::io::stderr().write_all(format!("\r\x1b[K{line}\r").as_bytes());
            self.shown = Some(Instant::now());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.shown.is_some() {
            let _ = std::io::stderr().write_all(b"\x1b[K");
        }
    }
}
