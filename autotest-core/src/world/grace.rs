//! How long a case waits in real time for a reply that no scheduler can see coming, before its clock may move.
//!
//! A thread at work looks the same as one that ticks for ever, and another process cannot be seen at all. So a test
//! learns: waits that bring nothing get shorter, and none is shorter than a reply has been known to take. A case that
//! fails is run again [`with_long_grace`], which tells a reply that was only late from one that never comes.

#![cfg_attr(not(feature = "tokio"), allow(dead_code))]

use super::really;
use std::cell::Cell;
use std::time::Duration;

/// Whether a case may have failed only because a reply from outside was not waited for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LateReply {
    None,
    /// The test gets replies whose coming cannot be seen.
    Possible,
    /// One has just taken longer than any before it.
    Shown,
}

/// Which kinds of [`Suspect`] there are just now.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Suspects {
    pub own: bool,
    pub other: bool,
    pub unseen: bool,
}

impl Suspects {
    /// Without a world, nothing can be seen.
    pub(crate) const UNSEEN: Self = Self { own: false, other: false, unseen: true };

    pub(crate) fn own_only(self) -> Self {
        Self { own: self.own, ..Self::default() }
    }
}

/// Who may yet reply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Suspect {
    /// A thread that takes no turns is at work for the case.
    Own,
    /// Some other thread is astir, or one of the case waits for a socket, a pipe or a child process.
    Other,
    /// No thread shows it, but a socket may still become ready.
    Unseen,
    /// A `spawn_blocking` job is under way, and no world tells whether it works or waits.
    Job,
}

const SUSPECTS: usize = 4;

/// For each kind of suspect, a number of rounds. Most take a millisecond. Unlike time, they do not pass while this
/// thread waits for a processor.
type Rounds = [u32; SUSPECTS];

const AT_FIRST: Rounds = [1000, 150, 64, 1000];
const TO_CONFIRM: Rounds = [4000, 1500, 600, 4000];
const MARGIN: Rounds = [32, 128, 16, 32];
/// A job that waits for the whole case uses up the credit, so a run that confirms a failure always has this much.
const LEAST_TO_CONFIRM: Rounds = [0, 0, 0, 150];
/// In such a run, a job has this long at each step of the clock, in case a task has just woken it.
const JOB_NAP_TO_CONFIRM: Duration = Duration::from_millis(1);
/// The watchdog does not count our waits against a call, unless it is woken so often that it may never end.
const MOST_EXCUSED_WAKES: u32 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Experience {
    credit: Rounds,
    /// What the slowest reply so far calls for.
    needed: Rounds,
    /// Whether a wait was ever cut short while a thread of the case was at work.
    has_cut_short: bool,
    is_confirming: bool,
}

impl Experience {
    fn limit(&self, suspect: Suspect) -> u32 {
        let at = suspect as usize;
        let least = if self.is_confirming { LEAST_TO_CONFIRM[at] } else { 0 };
        self.credit[at].max(self.needed[at]).max(least)
    }
}

impl Default for Experience {
    fn default() -> Self {
        Self { credit: AT_FIRST, needed: [0; SUSPECTS], has_cut_short: false, is_confirming: false }
    }
}

thread_local!(pub(crate) static EXPERIENCE: Cell<Experience> = Cell::default());

fn sleep(time: Duration) {
    really(|| std::thread::sleep(time));
}

/// Runs a case with long waits, and says what that shows of the runs before it.
pub(crate) fn with_long_grace<T>(run: impl FnOnce() -> T) -> (T, LateReply) {
    let before = EXPERIENCE.get();
    EXPERIENCE.set(Experience { credit: TO_CONFIRM, is_confirming: true, ..before });
    let outcome = run();
    let needed = EXPERIENCE.get().needed;
    let [own, other, unseen, job] = needed;
    let late_reply = match other > 0 || unseen > 0 || job > 0 || (own > 0 && before.has_cut_short) {
        false => LateReply::None,
        true if needed == before.needed => LateReply::Possible,
        true => LateReply::Shown,
    };
    EXPERIENCE.set(Experience { needed, ..before });
    (outcome, late_reply)
}

/// The waiting that goes on during one call, or one run of the tasks.
pub(crate) struct Wait {
    /// For how many rounds each suspect has been waited for, at this instant and since the call last moved. A reply to
    /// a task does not start them anew, as a thread may feed one for ever.
    rounds: Rounds,
    /// What they were at the latest reply to a task.
    at_reply: Rounds,
    /// Those who have been waited for in vain since the call last moved.
    given_up: [bool; SUSPECTS],
    call_wakes: u32,
}

impl Wait {
    pub(crate) const NEW: Self =
        Self { rounds: [0; SUSPECTS], at_reply: [0; SUSPECTS], given_up: [false; SUSPECTS], call_wakes: 0 };

    pub(crate) fn is_worth_it_for(&self, suspect: Suspect) -> bool {
        !self.given_up[suspect as usize] && EXPERIENCE.get().limit(suspect) > 0
    }

    /// The likeliest source of a reply that is still worth waiting for.
    pub(crate) fn suspect(&self, suspects: Suspects) -> Option<Suspect> {
        if suspects.own && !self.is_worth_it_for(Suspect::Own) {
            EXPERIENCE.set(Experience { has_cut_short: true, ..EXPERIENCE.get() });
        }
        // One that has been given up as the case's own gets no second wait.
        let all = [
            (Suspect::Own, suspects.own),
            (Suspect::Other, suspects.other && !suspects.own),
            (Suspect::Unseen, suspects.unseen),
        ];
        all.into_iter().find(|&(suspect, is_there)| is_there && self.is_worth_it_for(suspect)).map(|found| found.0)
    }

    /// Waits for one more round, or gives the suspect up.
    pub(crate) fn go_on(&mut self, suspect: Suspect, beat: fn()) {
        let at = suspect as usize;
        let mut experience = EXPERIENCE.get();
        self.rounds[at] += 1;
        match self.rounds[at] {
            rounds if rounds > experience.limit(suspect) => {
                (self.rounds[at], self.at_reply[at], self.given_up[at]) = (0, 0, true);
                experience.credit[at] /= 4;
                EXPERIENCE.set(experience);
            }
            ..32 => really(std::thread::yield_now),
            32..96 => sleep(Duration::from_micros(50)),
            _ => sleep(Duration::from_millis(1)),
        }
        if self.call_wakes < MOST_EXCUSED_WAKES {
            beat();
        }
    }

    /// A job has begun or ended. That counts as its reply, and one that has begun is owed a wait of its own.
    pub(crate) fn note_job_moved(&mut self) {
        let at = Suspect::Job as usize;
        (self.at_reply[at], self.given_up[at]) = (self.rounds[at], false);
    }

    /// The clock is about to be moved past a job that is only presumed to be blocked.
    pub(crate) fn before_a_step_of_the_clock(&self, beat: fn()) {
        if self.given_up[Suspect::Job as usize] && EXPERIENCE.get().is_confirming {
            sleep(JOB_NAP_TO_CONFIRM);
            beat();
        }
    }

    pub(crate) fn note_reply_to_task(&mut self) {
        self.at_reply = self.rounds;
    }

    pub(crate) fn note_reply_to_call(&mut self) {
        (self.at_reply, self.given_up, self.call_wakes) =
            (self.rounds, [false; SUSPECTS], self.call_wakes.saturating_add(1));
        self.end();
    }

    /// Learns from what the waiting brought.
    pub(crate) fn end(&mut self) {
        if self.rounds == [0; SUSPECTS] {
            return;
        }
        let rounds = std::mem::take(&mut self.rounds);
        let at_reply = std::mem::take(&mut self.at_reply);
        let mut so_far = EXPERIENCE.get();
        for at in (0..at_reply.len()).filter(|&at| at_reply[at] > 0) {
            so_far.needed[at] = so_far.needed[at].max(at_reply[at] * 3 / 2 + MARGIN[at]);
        }
        // A thread that went quiet without a reply was most likely about its own business.
        let other = Suspect::Other as usize;
        so_far.credit[other] = so_far.credit[other].saturating_sub(rounds[other] - at_reply[other]);
        EXPERIENCE.set(so_far);
    }
}
