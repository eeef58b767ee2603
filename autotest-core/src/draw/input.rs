//! What goes into one case.

use super::Mode;
use super::effects::CodeStats;
use crate::tape::Choice;
use crate::world::Seed;
use std::sync::Arc;

/// Everything that decides a case. Running an input twice makes the same calls, if the code under test allows.
#[derive(Debug, Clone)]
pub(crate) struct Input {
    /// The choices to follow first.
    pub tape: Option<Arc<[Choice]>>,
    pub mode: Mode,
    pub seed: u64,
    pub profile: Profile,
    /// Absent where the case has no world.
    pub world: Option<Seed>,
}

/// What the search asks of the choices that are not followed.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Profile {
    /// Out of 256: a followed value is drawn afresh.
    pub mutation: u8,
    /// How many random calls may come after the followed ones.
    pub calls: usize,
    /// A cap on the usual length of lists. Only without one does a lone call get long lists often.
    pub size: u32,
    pub extremes: bool,
    /// One size may be too large for 16 bits.
    pub has_large_size: bool,
    /// An operation that about half of the random calls go to.
    pub favourite: Option<usize>,
    /// Two operations whose calls are to overlap.
    pub pair: Option<(usize, usize)>,
    /// What the code compares is to be noted.
    pub notes_comparisons: bool,
    pub watching: Watching,
    pub stats: CodeStats,
}

/// Whether to look at the state around each call, which costs more than most calls do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Watching {
    No,
    Yes,
    /// A vacancy verdict still hangs on what is seen.
    Carefully,
    /// Followed numbers that came from the state are read from it anew.
    Tied,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            mutation: 0,
            calls: 0,
            size: 40,
            extremes: true,
            has_large_size: false,
            favourite: None,
            pair: None,
            notes_comparisons: false,
            watching: Watching::No,
            stats: CodeStats::default(),
        }
    }
}

impl Input {
    pub(crate) fn following(tape: &[Choice], mode: Mode) -> Self {
        Self { tape: Some(tape.into()), mode, seed: 0, profile: Profile::default(), world: None }
    }

    pub(crate) fn watching(mut self, watching: Watching) -> Self {
        self.profile.watching = watching;
        self
    }

    pub(crate) fn is_watched(&self) -> bool {
        !matches!(self.profile.watching, Watching::No)
    }

    pub(crate) fn is_careful(&self) -> bool {
        matches!(self.profile.watching, Watching::Carefully)
    }
}
