//! Looks for an order of the calls that gives, one at a time, what the case gave.

use super::observed::{Observed, reorder};
use super::witness::Witness;
use crate::host::Skip;
use crate::host::noise::{Echoes, Outline};
use crate::host::threads::Timeouts;
use crate::plan::{Exhibit, Failure, Stop, Verdict};
use crate::run::Case;

/// How many ways to order the groups of a case are tried before it is given up.
const MOST_TRIES: usize = 400;
/// How many of them a report shows.
const MOST_SHOWN: usize = 6;
/// In code that is known to be noisy, so many reruns come before any other order is tried.
const EARLY_RERUNS: usize = 3;
/// In such code, all the orders are tried so many more times before the code is blamed.
const SECOND_CHANCES: usize = 10;
/// Noise that sends a rerun another way stops it, and is never left out. A witness must then happen on the case's way.
const CHANCES_TO_FOLLOW: usize = 60;

#[derive(Default)]
pub(super) struct Explanation {
    pub history: Vec<Observed>,
    pub compares_state: bool,
    /// What is left of the present state, once a rerun has shown noise in it.
    pub state_left: Option<Outline>,
    /// A rerun has shared its ids otherwise than the case, as one that takes any item of a hash table may.
    are_echoes_noise: bool,
    /// It has made the calls one at a time, in the orders that the history names.
    witness: Option<Witness>,
    /// They have had the case's own schedules. So what they give otherwise than the case is noise.
    reruns: Vec<Witness>,
}

/// How a search for an order has ended.
enum Sought {
    Found,
    /// What some of the orders gave, in words.
    Refuted(Vec<String>),
    Endless,
}

impl Explanation {
    /// Has the explanation cover the latest step too.
    pub(super) fn extend(&mut self, case: &Case) -> Verdict {
        self.state_left = None;
        let mut consulted = 0;
        let mut mismatch = self.mismatch(case, Timeouts::QUICK)?;
        while mismatch.is_some() && case.noise().is_seen() && consulted < EARLY_RERUNS {
            self.consult(case, consulted)?;
            consulted += 1;
            mismatch = self.mismatch(case, Timeouts::QUICK)?;
        }
        let Some(mismatch) = mismatch else { return Ok(()) };
        let mut sought = Sought::Endless;
        if let Some(explained) = reorder(&mut self.history, mismatch) {
            sought = self.seek(case, explained, Timeouts::QUICK)?;
        }
        // An order may have been passed over for its noise, so the search begins anew after one rerun and after all.
        for reruns in [1, case.reruns()] {
            if matches!(sought, Sought::Found) {
                break;
            }
            // One that has kept pace with the case has also shared what it keeps in statics, and would show no noise there.
            self.reruns.truncate(consulted);
            while consulted < reruns {
                self.consult(case, consulted)?;
                consulted += 1;
            }
            sought = self.seek_anew(case, if reruns > 1 { Timeouts::THOROUGH } else { Timeouts::QUICK })?;
        }
        let stopped = self.reruns.iter().filter(|rerun| rerun.is_stopped).count();
        if matches!(sought, Sought::Refuted(_)) && 2 * stopped > self.reruns.len() {
            return Stop::Discarded(Skip::Unrepeatable).raise();
        }
        // A witness has noise too, and may have had a rare kind that no rerun showed.
        let chances = match stopped {
            0 if case.noise().is_seen() => SECOND_CHANCES,
            0 => 0,
            _ => CHANCES_TO_FOLLOW,
        };
        for _ in 0..chances {
            if matches!(sought, Sought::Refuted(_)) && matches!(self.seek_anew(case, Timeouts::QUICK)?, Sought::Found) {
                return Ok(());
            }
        }
        match sought {
            Sought::Found => Ok(()),
            Sought::Endless => Stop::Discarded(Skip::Because("its groups could be ordered in too many ways")).raise(),
            Sought::Refuted(mut accounts) => {
                accounts.sort();
                let detail = "no order of the same calls, made one at a time, gives what these gave".to_owned();
                Failure::of_law(detail).row("One at a time", Exhibit::Block(accounts)).raise()
            }
        }
    }

    fn seek_anew(&mut self, case: &Case, timeouts: Timeouts) -> Verdict<Sought> {
        for observed in &mut self.history {
            observed.order = 0;
        }
        self.seek(case, 0, timeouts)
    }

    /// Tries the present way to order the groups, and those after it. A witness has `explained` so many records in their
    /// present orders.
    fn seek(&mut self, case: &Case, mut explained: usize, timeouts: Timeouts) -> Verdict<Sought> {
        let mut accounts = Vec::new();
        for _ in 0..MOST_TRIES {
            self.witness = None;
            let Some(mismatch) = self.mismatch(case, timeouts)? else { return Ok(Sought::Found) };
            // This one differs from it by chance, which says nothing against the order.
            if mismatch < explained {
                continue;
            }
            if self.history[0].first_line > 0 && accounts.len() < MOST_SHOWN {
                accounts.extend(self.account(case));
            }
            let Some(reordered) = reorder(&mut self.history, mismatch) else { return Ok(Sought::Refuted(accounts)) };
            explained = reordered;
        }
        Ok(Sought::Endless)
    }

    /// Has the witness catch up with the case, and gives the first record that it does not explain.
    fn mismatch(&mut self, case: &Case, timeouts: Timeouts) -> Verdict<Option<usize>> {
        let witness = match &mut self.witness {
            Some(witness) => witness,
            none => none.insert(Witness::new(case)?),
        };
        for (at, observed) in self.history.iter().enumerate().skip(witness.replies.len() - 1) {
            let replies = witness.replies(case, at, Some(&observed.orders[observed.order]), timeouts)?;
            if !replies.is_some_and(|replies| observed.is_met_by(replies)) {
                return Ok(Some(at));
            }
        }
        let sameness = case.sameness(&case.lens, &());
        let state = witness.instance.state();
        let is_alike = match &self.state_left {
            Some(left) => left.fits(&Outline::of(&sameness.text(state))),
            None => !self.compares_state || sameness.are_equal(case.state(), state),
        };
        let is_alike = is_alike
            && (self.are_echoes_noise
                || !self.witness.as_ref().is_some_and(|witness| self.do_ids_clash(case, witness)));
        Ok((!is_alike).then_some(self.history.len() - 1))
    }

    /// Whether the places that hold one id in the case hold several for the `witness`, or the reverse.
    fn do_ids_clash(&self, case: &Case, witness: &Witness) -> bool {
        let replies =
            self.history.iter().zip(&witness.replies).flat_map(|(ours, theirs)| ours.replies.iter().zip(theirs));
        let noisy = replies.filter(|(expected, _)| expected.left.is_some());
        let mut texts = Vec::from_iter(noisy.map(|(expected, reply)| [expected.reply.words(), reply.words()]));
        if self.state_left.is_some() {
            texts
                .push([case.state(), witness.instance.state()].map(|state| case.sameness(&case.lens, &()).text(state)));
        }
        let [ours, theirs] = [0, 1].map(|side| Echoes::of(texts.iter().map(|texts| &*texts[side])));
        ours.clash_with(&theirs)
    }

    /// Has one of the reruns catch up with the case, and leaves out the noise that it shows.
    fn consult(&mut self, case: &Case, index: usize) -> Verdict {
        if index == self.reruns.len() {
            let witness = Witness::new(case)?;
            self.reruns.push(Witness { instance: witness.instance.for_noise(), ..witness });
        }
        let rerun = &mut self.reruns[index];
        for (at, observed) in self.history.iter_mut().enumerate().skip(rerun.replies.len()) {
            let Some(replies) = rerun.replies(case, at, None, Timeouts::THOROUGH)? else { return Ok(()) };
            for (expected, reply) in observed.replies.iter_mut().zip(replies) {
                if !expected.is_met_by(reply) {
                    case.noise().see();
                    expected.leave_out_noise(reply);
                }
            }
        }
        let sameness = case.sameness(&case.lens, &());
        if self.compares_state
            && let Some(text) = sameness.noisy_text(case.state(), rerun.instance.state())?
        {
            let left = self.state_left.get_or_insert_with(|| Outline::of(&sameness.text(case.state())));
            left.leave_out_noise(&Outline::of(&text));
        }
        self.are_echoes_noise |= self.do_ids_clash(case, &self.reruns[index]);
        Ok(())
    }

    fn account(&self, case: &Case) -> Option<String> {
        let witness = self.witness.as_ref()?;
        let mut account = witness.account(&self.history);
        if self.compares_state && witness.replies.len() == self.history.len() {
            account.push(format!("leaving {}", case.lens.text(witness.instance.state(), &()).line));
        }
        Some(account.join(", "))
    }
}
