//! What a power cut takes from each file.
//!
//! No script can say that before it is known what is unsynced. So a new one has only a seed, and the losses that come of
//! that replace it on the tape, where each can be made smaller.

use super::playback::NOWHERE;
use super::{Act, Effect, Effects};
use crate::draw::Rng;
use crate::tape::{Choice, Kind};
use crate::world::files::{Exposed, Loss};

// Probabilities are out of 256.
/// Every file loses all that it can.
const TOTAL: u8 = 56;
/// One of several files is spared.
const SPARED: u8 = 100;

impl Effect {
    /// A power cut before the restart that has so many `earlier` ones in its call.
    pub(crate) fn power_cut(earlier: u32, seed: u32) -> Self {
        Self { function: earlier, ..Self::new(Act::CutPower, seed) }
    }

    fn of_loss(earlier: u32, file: usize, loss: &Loss) -> Self {
        let number = |value: u64, least| Choice::new(Kind::Int, value.into(), least, value.into());
        let (act, value) = match loss {
            Loss::Tail(bytes) => (Act::LoseTail, vec![number(*bytes, 1)]),
            Loss::Sectors(runs) => {
                let pairs = runs.iter().flat_map(|run| [number(run.start, 0), number(run.end - run.start, 0)]);
                (Act::LoseSectors, pairs.collect())
            }
        };
        Self { act, function: earlier, turn: file as u32, value }
    }

    /// As much of its loss as the `file` has to lose.
    fn loss(&self, file: &Exposed<'_>) -> Option<Loss> {
        let number = |choice: &Choice| u64::try_from(choice.value).unwrap_or(0);
        if self.act == Act::LoseTail {
            return Some(number(self.value.first()?).min(file.bytes())).filter(|&bytes| bytes > 0).map(Loss::Tail);
        }
        let sectors = file.sectors();
        let run = |pair: &[Choice]| number(&pair[0])..number(&pair[0]).saturating_add(number(&pair[1])).min(sectors);
        let runs = Vec::from_iter(self.value.chunks_exact(2).map(run).filter(|run| !run.is_empty()));
        (!runs.is_empty()).then_some(Loss::Sectors(runs))
    }
}

fn any_loss(rng: &mut Rng, file: &Exposed<'_>) -> Loss {
    let sectors = file.sectors() as usize;
    let tails = file.whole_tails();
    let any_run = |rng: &mut Rng| {
        let first = rng.below(sectors);
        let longest = rng.one_of([1, 1, 8, sectors]).min(sectors - first);
        first as u64..(first + 1 + rng.below(longest)) as u64
    };
    match rng.below(8) {
        0..3 if sectors > 1 => Loss::Sectors((0..rng.one_of([1, 1, 2, 4])).map(|_| any_run(rng)).collect()),
        0 | 3 => Loss::Tail(tails[rng.below(tails.len())]),
        // The write that came last is torn, or any is.
        1 | 4 => Loss::Tail(1 + rng.below(tails[0] as usize) as u64),
        2 | 5 | 6 => Loss::Tail(1 + rng.below(file.bytes() as usize) as u64),
        _ => Loss::Tail(file.bytes()),
    }
}

/// Some file loses something.
fn any_losses(seed: u32, files: &[Exposed<'_>]) -> Vec<Option<Loss>> {
    let mut rng = Rng::new(seed.into());
    let is_total = rng.chance(TOTAL);
    let victim = rng.below(files.len());
    let loss = |(at, file): (usize, &Exposed<'_>)| match () {
        () if is_total => Some(Loss::Tail(file.bytes())),
        () if at != victim && rng.chance(SPARED) => None,
        () => Some(any_loss(&mut rng, file)),
    };
    files.iter().enumerate().map(loss).collect()
}

impl Effects {
    /// Takes from the `files` what the script says of the restart that has so many `earlier` ones.
    pub(crate) fn cut_power(&self, earlier: u32, files: &mut [Exposed<'_>]) {
        let mut playback = self.playback();
        let is_due = |effect: &&Effect| {
            matches!(effect.act, Act::CutPower | Act::LoseTail | Act::LoseSectors) && effect.function == earlier
        };
        let due = Vec::from_iter(playback.script.effects.iter().filter(is_due));
        let losses = match due.iter().find(|effect| effect.act == Act::CutPower) {
            _ if files.is_empty() => return,
            Some(cut) => any_losses(cut.turn, files),
            // With fewer calls there may be fewer files, and then the loss falls on the newest.
            None => Vec::from_iter(files.iter().enumerate().map(|(at, file)| {
                due.iter().find(|effect| (effect.turn as usize).min(files.len() - 1) == at)?.loss(file)
            })),
        };
        for (at, (file, loss)) in files.iter_mut().zip(losses).enumerate() {
            if let Some(loss) = loss {
                playback.note(Effect::of_loss(earlier, at, &loss), &file.lose(&loss), &NOWHERE);
            }
        }
    }
}
