//! The part of the corpus that instrumentation fills: for each branch, the shortest case that is known to take it.

use crate::draw::{Contest, Feedback, Rng};
use crate::host::instruments::Operands;
use crate::tape::Choice;
use std::sync::Arc;

/// Encounters share so many goals, which come before those of the branches.
const ENCOUNTERS: usize = 1 << 14;
/// The most choices in one case, and in all. Past that, a case only replaces longer ones.
const LONGEST: usize = 4096;
const MOST_CHOICES: usize = 400_000;
const MOST_CONTESTS: usize = 256;
/// The most promising of so many cases is the next to be varied.
const RIVALS: usize = 4;

/// A branch with a class of count, or an encounter.
#[derive(Clone, Copy, Default)]
struct Milestone {
    /// The place of the case that is kept for it, plus one.
    holder: u32,
    /// How many cases have reached it.
    hits: u32,
}

pub(super) struct Discovery {
    pub tape: Arc<[Choice]>,
    /// Absent until it has been run once more to note them.
    pub comparisons: Option<Vec<Operands>>,
    pub contests: Vec<Contest>,
    /// Those that it is kept for.
    goals: Vec<u32>,
    tries: u64,
}

#[derive(Default)]
pub(super) struct Discoveries {
    goals: Vec<Milestone>,
    /// A place is empty once shorter cases hold all that its case did.
    places: Vec<Option<Discovery>>,
    kept: Vec<usize>,
    choices: usize,
}

impl Discoveries {
    pub(super) fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub(super) fn get(&mut self, place: usize) -> Option<&mut Discovery> {
        self.places.get_mut(place)?.as_mut()
    }

    /// Shortest first.
    pub(super) fn tapes(&self) -> Vec<Arc<[Choice]>> {
        let mut tapes = Vec::from_iter(self.places.iter().flatten().map(|discovery| discovery.tape.clone()));
        tapes.sort_by_key(|tape| tape.len());
        tapes
    }

    pub(super) fn any_tape(&self, rng: &mut Rng) -> Option<Arc<[Choice]>> {
        Some(self.places[*rng.pick(&self.kept)?].as_ref()?.tape.clone())
    }

    /// How many branches have been taken.
    pub(super) fn branches(&self) -> usize {
        let classes = self.goals.get(ENCOUNTERS..).unwrap_or_default().chunks(8);
        classes.filter(|classes| classes.iter().any(|goal| goal.hits > 0)).count()
    }

    /// Keeps the case if it is the first or the shortest to reach something.
    pub(super) fn learn(&mut self, tape: &[Choice], feedback: &Feedback, rng: &mut Rng) {
        let encounters = feedback.encounters.iter().map(|&hash| hash as usize % ENCOUNTERS);
        let has_room = tape.len() <= LONGEST && self.choices + tape.len() <= MOST_CHOICES;
        let mut won = Vec::new();
        for goal in feedback.branches.iter().map(|&branch| ENCOUNTERS + branch as usize).chain(encounters) {
            if self.goals.len() <= goal {
                self.goals.resize(goal + 1, Milestone::default());
            }
            let Milestone { holder, hits } = &mut self.goals[goal];
            *hits = hits.saturating_add(1);
            let holder = (*holder as usize).checked_sub(1).and_then(|place| self.places[place].as_ref());
            if holder.map_or(has_room, |holder| tape.len() < holder.tape.len()) {
                won.push(goal as u32);
            }
        }
        if !won.is_empty() {
            won.sort_unstable();
            won.dedup();
            let mut contests = feedback.contests.clone();
            while contests.len() > MOST_CONTESTS {
                contests.swap_remove(rng.below(contests.len()));
            }
            self.keep(Discovery { tape: tape.into(), comparisons: None, contests, goals: won, tries: 0 });
        }
    }

    fn keep(&mut self, discovery: Discovery) {
        let place = self.places.iter().position(Option::is_none).unwrap_or(self.places.len());
        self.places.resize_with(self.places.len().max(place + 1), || None);
        let take_over = |&goal: &u32| std::mem::replace(&mut self.goals[goal as usize].holder, place as u32 + 1);
        let mut losers = Vec::from_iter(discovery.goals.iter().map(take_over).filter(|&holder| holder > 0));
        losers.sort_unstable();
        losers.dedup();
        for loser in losers {
            let slot = &mut self.places[loser as usize - 1];
            slot.iter_mut().for_each(|it| it.goals.retain(|&goal| self.goals[goal as usize].holder == loser));
            if let Some(gone) = slot.take_if(|it| it.goals.is_empty()) {
                self.choices -= gone.tape.len();
                self.kept.retain(|&kept| kept != loser as usize - 1);
            }
        }
        self.choices += discovery.tape.len();
        self.places[place] = Some(discovery);
        self.kept.push(place);
    }

    /// The place of a case that reaches something rare, is short, and has not been tried much.
    pub(super) fn pick(&mut self, rng: &mut Rng) -> Option<usize> {
        let dullness = |place: usize| {
            let Some(discovery) = &self.places[place] else { return u64::MAX };
            let hits = discovery.goals.iter().take(32).map(|&goal| self.goals[goal as usize].hits).min().unwrap_or(0);
            (u64::from(hits).isqrt() + 1) * (discovery.tries + 8) * (discovery.tape.len() as u64 + 32)
        };
        let place = (0..RIVALS).filter_map(|_| rng.pick(&self.kept).copied()).min_by_key(|&place| dullness(place))?;
        self.get(place)?.tries += 1;
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tape::Kind;

    #[test]
    fn a_case_is_kept_for_as_long_as_it_is_the_shortest_way_to_some_branch() {
        let (mut discoveries, mut rng) = (Discoveries::default(), Rng::new(1));
        let mut lengths_after = |length: usize, branches: &[u32]| {
            let feedback = Feedback { branches: branches.to_vec(), ..Feedback::default() };
            discoveries.learn(&vec![Choice::new(Kind::Int, 0, 0, 0); length], &feedback, &mut rng);
            Vec::from_iter(discoveries.tapes().iter().map(|tape| tape.len()))
        };
        assert_eq!(lengths_after(9, &[8, 16]), [9]);
        assert_eq!(lengths_after(9, &[8]), [9]);
        assert_eq!(lengths_after(5, &[8]), [5, 9]);
        assert_eq!(lengths_after(7, &[16]), [5, 7]);
        assert_eq!(lengths_after(2, &[8, 16, 24]), [2]);
        assert_eq!(lengths_after(LONGEST + 1, &[32]), [2]);
        assert_eq!(discoveries.branches(), 4);
    }
}
