//! The lines at which a call has had an occasion to crash. A loop has many occasions, and is one place among the others.

use super::{BY_PLACE, Effect};
use crate::host::Site;

/// Later ones are not told apart.
const MOST: usize = 128;

#[derive(Default)]
pub(super) struct Places(Vec<(Site, u32)>);

impl Places {
    /// Counts a visit, and says whether one of the `effects` is due at it.
    pub(super) fn visit(&mut self, site: &Site, effects: &[Effect]) -> bool {
        let place = match self.0.iter().rposition(|(known, _)| known.line == site.line && known.file == site.file) {
            Some(place) => place,
            None if self.0.len() == MOST => return false,
            None => {
                self.0.push((*site, 0));
                self.0.len() - 1
            }
        };
        let visits = self.0[place].1;
        self.0[place].1 = visits.saturating_add(1);
        effects.iter().any(|it| it.function == BY_PLACE && it.turn == place as u32 && it.whom() == visits as usize)
    }

    pub(super) fn count(&self) -> usize {
        self.0.len()
    }
}

/// How far apart the points lie at which something could have happened to a call.
#[derive(Default, Clone, Copy)]
pub(crate) struct Extent {
    first: Option<Site>,
    /// One is in another function than the first, as far as their names and lines tell.
    pub is_wide: bool,
    pub last_line: u32,
}

impl Extent {
    pub(super) fn add(&mut self, site: &Site) {
        let first = self.first.get_or_insert(*site);
        self.is_wide |= site.line < first.line || site.function != first.function || site.file != first.file;
        self.last_line = self.last_line.max(site.line);
    }
}
