//! Judging jobs that are away from any point: whether to go on without them, and when to give them up.

use crate::world;
use std::time::{Duration, Instant};

/// Without a world, a job that is away this long is taken to be blocked,
const BLOCKED: Duration = Duration::from_millis(3);
/// and from then on it has this long before each choice to show that it was woken.
const WOKEN: Duration = Duration::from_micros(300);

/// Without a world, how long all calls must stay blocked before they are given up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Timeouts(pub Duration);

impl Timeouts {
    /// For shrinking, and for orders of calls that may well block. What it gives up on is only a suspect.
    pub(crate) const QUICK: Self = Self(Duration::from_millis(60));
    /// For telling of a deadlock once one has been confirmed.
    pub(crate) const AGAIN: Self = Self(Duration::from_secs(1));
    pub(crate) const THOROUGH: Self = Self(Duration::from_secs(10));

    /// Says, each time that it is asked, whether something that no world knows of might yet wake a call.
    pub(crate) fn hope(self) -> impl Fn() -> bool {
        let began = world::really(Instant::now);
        move || world::really(|| began.elapsed()) < self.0
    }
}

/// How a group knows that its absent jobs are blocked.
pub(super) enum BlockDetector {
    /// The world knows. It `is_stuck` once time has passed in vain.
    Exact { is_stuck: bool },
    /// By when a job was last given the turn, and when any last moved.
    Waiting { timeouts: Timeouts, handed_over: Instant, moved: Instant },
}

impl BlockDetector {
    pub(super) fn new(timeouts: Timeouts) -> Self {
        if world::is_inside() {
            return Self::Exact { is_stuck: false };
        }
        Self::Waiting { timeouts, handed_over: Instant::now(), moved: Instant::now() }
    }

    /// A job has been given the turn.
    pub(super) fn note_departure(&mut self) {
        self.note_arrival(false);
        if let Self::Waiting { handed_over, moved, .. } = self {
            *handed_over = *moved;
        }
    }

    /// A job has come to a point or to its end. It may be the one that `had_the_turn`, or one that was left behind.
    pub(super) fn note_arrival(&mut self, had_the_turn: bool) {
        match self {
            Self::Exact { is_stuck } => *is_stuck = false,
            Self::Waiting { handed_over, moved, .. } => {
                *moved = Instant::now();
                *handed_over = if had_the_turn { *moved - BLOCKED } else { *handed_over };
            }
        }
    }

    /// Whether a choice may be made without waiting any longer for the absent jobs.
    pub(super) fn is_settled(&self) -> bool {
        match self {
            Self::Exact { .. } => world::others_ready() == 0,
            Self::Waiting { handed_over, moved, .. } => handed_over.elapsed() >= BLOCKED && moved.elapsed() >= WOKEN,
        }
    }

    /// Whether they will never go on, unless another job does.
    pub(super) fn is_stuck(&self) -> bool {
        match self {
            Self::Exact { is_stuck } => *is_stuck,
            Self::Waiting { timeouts, moved, .. } => moved.elapsed() >= timeouts.0,
        }
    }
}
