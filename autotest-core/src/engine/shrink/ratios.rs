//! Passes for numbers that must stay in proportion, as those of 15/20 and 3/4 do, or of 1.5 and 1.500.

use super::Shrinker;
use super::lower::{descend, is_reducible};
use crate::tape::{Choice, Kind, edit};

/// How many later numbers each number is paired with.
const PARTNERS: usize = 4;

fn common_factor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { common_factor(b, a % b) }
}

fn is_raised(choice: &Choice) -> bool {
    choice.kind == Kind::Int && is_reducible(choice) && choice.value != 0
}

/// Two numbers keep their ratio, with a smaller common factor or the other sign.
pub(super) fn factors(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, a| {
        if !is_raised(&shrinker.best[a]) {
            return;
        }
        let (tape, shrinks) = (shrinker.best.clone(), shrinker.shrinks);
        for b in (a + 1..tape.len()).filter(|&b| is_raised(&tape[b])).take(PARTNERS) {
            let (ours, theirs) = (tape[a].value, tape[b].value);
            let Ok(factor) = i128::try_from(common_factor(ours.unsigned_abs(), theirs.unsigned_abs())) else { return };
            if shrinker.shrinks != shrinks || ours == theirs {
                continue;
            }
            let mut scale = |new: i128| {
                let scaled = |value: i128| (value / factor).saturating_mul(new);
                shrinker.adopt(&edit::set(&tape, [(a, scaled(ours)), (b, scaled(theirs))]))
            };
            if !(ours < 0 && scale(-factor)) {
                descend(factor as u128 - 1, |less| scale(less as i128 + 1));
            }
        }
    });
}

/// Digits lose a zero, while the scale or the exponent beside them changes by one.
pub(super) fn zeros(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        if !is_raised(&shrinker.best[at]) || shrinker.best[at].value % 10 != 0 {
            return;
        }
        let tape = shrinker.best.clone();
        let is_number = |&beside: &usize| tape.get(beside).is_some_and(|choice| choice.kind == Kind::Int);
        let _ = [at + 1, at - 1].into_iter().filter(is_number).any(|scale| {
            [-1, 1].into_iter().any(|step| {
                let changes = [(at, tape[at].value / 10), (scale, tape[scale].value.saturating_add(step))];
                shrinker.adopt(&edit::set(&tape, changes))
            })
        });
    });
}
