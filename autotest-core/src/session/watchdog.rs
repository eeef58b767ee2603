//! Watches the worker thread, and tells the story of a case that hangs or kills the process.
//!
//! The worker publishes only its script and how far it has got. The calls are recovered by running that script again
//! on another thread, which stops short of the fatal one.

use super::progress::Progress;
use super::{About, Pass, Pulse, crash, environment};
use crate::machine::Settings;
use crate::report::{Death, Evidence, Origin, Report, Story};
use crate::tape::{Choice, children};
use crate::trial::{Factory, Script, Trial};
use crate::{panics, token};
use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(25);
const STACK_BYTES: usize = 8 << 20;

/// What the threads tell each other. It is one type because each type of channel adds to every user's build.
enum Message {
    Outcome(Result<Result<Pass, Report>, panics::Caught>),
    /// The case to tell, and the position of its fatal call.
    Request(Script, usize),
    /// The case so far: its choices, its words, and whether it is the call of a function.
    Telling(Vec<Choice>, Story, bool),
    /// The narrator is running, and has nothing more to tell.
    Idle,
}

/// Starts a thread that runs cases. It has the test's name, for the messages of the Rust runtime.
fn spawn(pulse: Arc<Pulse>, work: Box<dyn FnOnce() + Send>) -> std::io::Result<()> {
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
    let misuse = |problem: String| Report::of_misuse(about, &problem);
    let no_thread = |error| misuse(format!("its thread could not be started: {error}"));
    let narrator = Narrator::standing_by(factory.clone()).map_err(no_thread)?;
    let (pulse, (sender, outcome)) = (Pulse::new(), mpsc::channel());
    let shared = pulse.clone();
    spawn(pulse.clone(), Box::new(move || drop(sender.send(Message::Outcome(panics::catch(|| work(shared)))))))
        .map_err(no_thread)?;
    let (timeout, mut progress) = (settings.timeout.unwrap_or(DEFAULT_TIMEOUT), Progress::new());
    // Polls are counted in place of the time, so that a suspended machine or a debugger causes no alarm.
    let (mut last_beats, mut silence) = (None, Duration::ZERO);
    loop {
        match outcome.recv_timeout(POLL) {
            Ok(Message::Outcome(Ok(outcome))) => return outcome,
            Ok(Message::Outcome(Err(caught))) => {
                return Err(misuse(format!("autotest itself panicked, which is a bug: {caught}")));
            }
            Ok(_) | Err(RecvTimeoutError::Disconnected) => {
                return Err(misuse("its thread ended without a verdict".to_owned()));
            }
            Err(RecvTimeoutError::Timeout) => progress.show(about, &pulse),
        }
        if let Some(death) = crash::death(pulse.dying.load(Acquire)) {
            // What the harness has captured dies with the process.
            let report = Report::of_death(about, death, &narrator.recover(about, &pulse, timeout));
            let _ = writeln!(std::io::stderr(), "\n{}", report.render(environment::wants_colour(&std::io::stderr())));
            pulse.dying.store(0, Release);
        }
        let beats = pulse.beats();
        silence = if beats.is_some() && beats == last_beats { silence + POLL } else { Duration::ZERO };
        last_beats = beats;
        if silence >= timeout {
            pulse.abandon();
            return Err(Report::of_death(about, Death::TimedOut(timeout), &narrator.recover(about, &pulse, timeout)));
        }
    }
}

/// A thread that goes through the worker's case again. It is started beforehand, because while Rust reports a stack
/// overflow it holds a lock that every new thread needs.
struct Narrator {
    requests: Sender<Message>,
    tellings: Receiver<Message>,
}

impl Narrator {
    fn standing_by(factory: Factory) -> std::io::Result<Self> {
        let ((requests, request), (teller, tellings), pulse) = (mpsc::channel(), mpsc::channel(), Pulse::new());
        spawn(
            pulse.clone(),
            Box::new(move || {
                let _ = teller.send(Message::Idle);
                let Ok(Message::Request(script, fatal)) = request.recv() else { return };
                let Ok(mut subject) = factory(pulse) else { return };
                let is_function = subject.steps().is_none();
                let mut gate = |position: usize, tape: &[Choice], story: Option<&Story>| {
                    let _ =
                        teller.send(Message::Telling(tape.to_vec(), story.cloned().unwrap_or_default(), is_function));
                    if position >= fatal {
                        let _ = teller.send(Message::Idle);
                    }
                    position < fatal
                };
                let _ = subject.run(&mut Trial {
                    story: Some(&mut Story::default()),
                    gate: Some(&mut gate),
                    ..Trial::of(&script)
                });
            }),
        )?;
        let _ = tellings.recv();
        Ok(Self { requests, tellings })
    }

    /// The case that the worker is in, up to the call that it is making.
    fn recover(&self, about: &About, worker: &Pulse, timeout: Duration) -> Evidence {
        let whereabouts = worker.whereabouts();
        let fatal = whereabouts.as_ref().map_or(0, |whereabouts| whereabouts.1);
        if let Some((script, fatal)) = whereabouts {
            let _ = self.requests.send(Message::Request(script, fatal));
        }
        // The narrator may hang as well, say on a lock that the worker holds. What it has told by then is all there is.
        let patience = timeout.clamp(Duration::from_secs(1), Duration::from_secs(5));
        let mut told = Default::default();
        while let Ok(Message::Telling(tape, story, is_function)) = self.tellings.recv_timeout(patience) {
            told = (tape, story, is_function);
        }
        let (tape, story, is_function) = told;
        let token = token::encode(about.id(), &tape).filter(|_| children(&tape, None).len() > fatal);
        Evidence { story, token, origin: Origin::Unshrunk, is_function, irrelevant: Vec::new() }
    }
}
