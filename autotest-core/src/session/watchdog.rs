//! Watches the worker thread, and tells the story of a case that hangs or kills the process.
//!
//! The worker publishes only its input and how far it has got. The calls are recovered by running that input again on
//! another thread, which stops short of the fatal one.

use super::progress::ProgressLine;
use super::status::Status;
use super::{Test, crash, environment, process};
use crate::draw::Input;
use crate::host::Interruption;
use crate::host::panics::{self, Caught};
use crate::host::threads;
use crate::report::{Death, Evidence, Report};
use crate::run::{Story, Trial};
use crate::tape::{Choice, children, token};
use crate::world;
use crate::world::files::Scratch;
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(25);
/// A world cannot see a lock that the test harness holds for a moment.
const POLLS_WHILE_STUCK: u32 = 4;
/// A process that is dying gets this long to do so, before its law fails in the usual way.
const LAST_BREATH: Duration = Duration::from_secs(5);

/// Makes this a thread that runs cases, for `work`.
pub(super) fn attending<T>(status: &Arc<Status>, work: impl FnOnce() -> T) -> T {
    panics::silence_this_thread();
    threads::attend(status.heartbeat.clone());
    let _guard = crash::Guard::new(status.clone());
    work()
}

fn spawn(status: Arc<Status>, work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    threads::builder().spawn(move || attending(&status, work)).map(drop)
}

/// Runs `work` on a thread of its own. A thread that hangs is left behind, so that the other tests can finish.
/// Each report goes through `finish`.
pub(super) fn supervise<T: Send + 'static>(
    test: &Test,
    work: impl FnOnce(Arc<Status>) -> Result<T, Report> + Send + 'static,
    finish: &dyn Fn(Report) -> Report,
) -> Result<T, Report> {
    let scratch = Arc::new(Scratch::new(process::tell_of_folder));
    let outcome = watch_over(test, &scratch, work, finish);
    scratch.close();
    outcome
}

fn watch_over<T: Send + 'static>(
    test: &Test,
    scratch: &Arc<Scratch>,
    work: impl FnOnce(Arc<Status>) -> Result<T, Report> + Send + 'static,
    finish: &dyn Fn(Report) -> Report,
) -> Result<T, Report> {
    let about = test.about();
    let misuse = |problem: String| Report::of_misuse(about, &problem);
    let no_thread = |error| misuse(format!("its thread could not be started: {error}"));
    let narrator = Narrator::standing_by(test.clone(), scratch.clone()).map_err(no_thread)?;
    let (status, (sender, outcome)) = (Status::with(scratch.clone()), mpsc::channel());
    let (shared, running) = (status.clone(), crash::Running::new(status.clone()));
    spawn(status.clone(), move || drop(sender.send(panics::catch(|| work(shared))))).map_err(no_thread)?;
    let (timeout, mut progress) = (test.plan.settings.timeout.unwrap_or(DEFAULT_TIMEOUT), ProgressLine::new());
    // Polls are counted in place of the time, so that a suspended machine or a debugger causes no alarm.
    let (mut last_beats, mut silence, mut stuck_polls) = (None, Duration::ZERO, 0);
    loop {
        let received = outcome.recv_timeout(POLL);
        if let Some(death) = crash::death(status.dying.load(Acquire)) {
            let report = finish(Report::of_death(about, death, &narrator.recover(test, &status, timeout)));
            if process::errand().is_some() {
                // The parent has what is printed here, and will end this process.
                #[allow(clippy::forget_non_drop, reason = "it has a destructor on Unix")]
                std::mem::forget(running);
                return Err(report);
            }
            scratch.close();
            // What the harness has captured dies with the process.
            let _ = writeln!(std::io::stderr(), "\n{}", report.render(environment::wants_colour(&std::io::stderr())));
            status.is_abandoned.store(true, Relaxed);
            status.dying.store(0, Release);
            thread::sleep(LAST_BREATH);
            return Err(report);
        }
        match received {
            Ok(Ok(outcome)) => return outcome.map_err(finish),
            Ok(Err(Caught::Interrupted(Interruption::Misuse(problem)))) => return Err(misuse(problem)),
            Ok(Err(caught)) => return Err(misuse(format!("autotest itself panicked, which is a bug: {caught}"))),
            Err(RecvTimeoutError::Disconnected) => return Err(misuse("its thread ended without a verdict".to_owned())),
            Err(RecvTimeoutError::Timeout) => progress.show(about, &status),
        }
        let beats = status.heartbeat.read();
        silence = if beats.is_some() && beats == last_beats { silence + POLL } else { Duration::ZERO };
        last_beats = beats;
        stuck_polls = if world::is_stuck() { stuck_polls + 1 } else { 0 };
        if silence >= timeout || stuck_polls >= POLLS_WHILE_STUCK {
            status.is_abandoned.store(true, Relaxed);
            let death = if silence >= timeout { Death::TimedOut(timeout) } else { Death::Stuck };
            return Err(finish(Report::of_death(about, death, &narrator.recover(test, &status, timeout))));
        }
        if process::is_orphaned() {
            scratch.close();
            std::process::exit(1);
        }
    }
}

/// A thread that goes through the worker's case again. It is started beforehand, because while Rust reports a stack
/// overflow it holds a lock that every new thread needs.
struct Narrator {
    /// The case to tell, and the position of its fatal call.
    requests: Sender<(Input, usize)>,
    /// The case so far, or `None` where the thread is running and has no more to tell.
    tellings: Receiver<Option<(Vec<Choice>, Story)>>,
}

impl Narrator {
    fn standing_by(test: Test, scratch: Arc<Scratch>) -> std::io::Result<Self> {
        let ((requests, request), (teller, tellings)) = (mpsc::channel::<(Input, usize)>(), mpsc::channel());
        spawn(Arc::default(), move || {
            let _ = teller.send(None);
            let Ok((input, fatal)) = request.recv() else { return };
            let Ok(mut runner) = test.runner(&Status::with(scratch)) else { return };
            input.world.iter().for_each(|_| crate::host::drive_worlds());
            let mut gate = |position: usize, tape: &[Choice], story: Option<&Story>| {
                let _ = teller.send(Some((tape.to_vec(), story.cloned().unwrap_or_default())));
                if position >= fatal {
                    let _ = teller.send(None);
                }
                position < fatal
            };
            let _ = runner.run(&mut Trial { input: &input, story: Some(&mut Story::default()), gate: Some(&mut gate) });
        })?;
        let _ = tellings.recv();
        Ok(Self { requests, tellings })
    }

    /// The case that the worker is in, up to the call that it is making.
    fn recover(&self, test: &Test, worker: &Status, timeout: Duration) -> Evidence {
        let whereabouts = worker.whereabouts();
        let fatal = whereabouts.as_ref().map_or(0, |whereabouts| whereabouts.1);
        if let Some(request) = whereabouts {
            let _ = self.requests.send(request);
        }
        // The narrator may hang as well, say on a lock that the worker holds. What it has told by then is all there is.
        let limit = timeout.clamp(Duration::from_secs(1), Duration::from_secs(5));
        let (tape, story) = std::iter::from_fn(|| self.tellings.recv_timeout(limit).ok()?).last().unwrap_or_default();
        let token = token::encode(test.about().id(), &tape).filter(|_| children(&tape, None).len() > fatal);
        Evidence { story, token, is_function: test.plan.is_function(), ..Evidence::default() }
    }
}
