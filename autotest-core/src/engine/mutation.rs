//! Random changes to a case that has reached something new: to its calls, to their arguments and to its schedule.

use super::discoveries::Discovery;
use super::substitution::substituted;
use super::variation::varied;
use crate::draw::effects::{Act, Effect, with_switch};
use crate::draw::{Contest, Rng};
use crate::tape::{Choice, Kind, children, edit, end_of, subtree};

// Probabilities are out of 256.
/// The first change is aimed: at a contested address if the case has any, and else by a comparison.
const AIMS_A_SWITCH: u8 = 150;
const SUBSTITUTES: u8 = 100;
/// One more change is made.
const ANOTHER: u8 = 90;
/// A switch is added to those that a call has.
const ADDS_A_SWITCH: u8 = 64;

/// What the changes may draw on.
pub(super) struct Material<'a> {
    /// The tape of another case.
    pub other: &'a [Choice],
    pub constants: &'a [i128],
    pub extremes: bool,
    /// The most calls after the first.
    pub steps: usize,
}

pub(super) fn mutated(discovery: &Discovery, material: &Material<'_>, rng: &mut Rng) -> Vec<Choice> {
    let tape = &discovery.tape;
    let aimed = match (rng.pick(&discovery.contests), discovery.comparisons.as_deref().and_then(|all| rng.pick(all))) {
        (Some(contest), _) if rng.chance(AIMS_A_SWITCH) => switching_at(tape, contest, rng),
        (_, Some(comparison)) if rng.chance(SUBSTITUTES) => substituted(tape, comparison, material.extremes, rng),
        _ => None,
    };
    let mut tape = aimed.unwrap_or_else(|| changed(tape, material, rng));
    while rng.chance(ANOTHER) {
        tape = changed(&tape, material, rng);
    }
    tape.truncate(children(&tape, None).get(material.steps + 1).copied().unwrap_or(usize::MAX));
    tape
}

fn switching_at(tape: &[Choice], contest: &Contest, rng: &mut Rng) -> Option<Vec<Choice>> {
    let switch = Effect::handing_over(Act::Switch, contest.turn, rng.below(4)).at_atomics();
    with_switch(tape, contest.position, switch, rng.chance(ADDS_A_SWITCH))
}

fn changed(tape: &[Choice], material: &Material<'_>, rng: &mut Rng) -> Vec<Choice> {
    let changed = match rng.below(8) {
        0..4 if material.steps > 0 => with_other_calls(tape, material.other, rng),
        0 | 1 | 4 | 5 => with_other_leaf(tape, material.extremes, rng),
        2 | 6 => with_foreign_part(tape, material.other, rng),
        _ => None,
    };
    changed.unwrap_or_else(|| match rng.pick(&children(tape, None)) {
        Some(&call) => edit::replace(tape, call, &varied(subtree(tape, call), material.constants, rng)),
        None => Vec::new(),
    })
}

/// Calls go, come again, move, come from the `other` case, or are new.
fn with_other_calls(tape: &[Choice], other: &[Choice], rng: &mut Rng) -> Option<Vec<Choice>> {
    // With both tapes in a row, any case that is made of their calls is a selection, and handles follow.
    let mut both = [tape, other].concat();
    let (ours, all) = (children(tape, None).len(), children(&both, None));
    both[tape.len()..].iter_mut().filter(|it| it.kind == Kind::Handle).for_each(|it| it.value += ours as i128);
    let mut kept = Vec::from_iter(0..ours);
    let place = 1 + rng.below(ours.max(1)).min(ours.checked_sub(1)?);
    let run = |rng: &mut Rng, first: usize, end: usize| {
        let start = first + rng.below(end.checked_sub(first).filter(|&count| count > 0)?);
        Some(start..end.min(start + rng.one_of([1, 1, 1, 2, 2, 3, 8])))
    };
    match rng.below(6) {
        0 => drop(kept.drain(run(rng, 1, ours)?)),
        1 => {
            let again = Vec::from_iter(run(rng, 1, ours)?).repeat(rng.one_of([1, 1, 1, 2, 4, 12]));
            kept.splice(place..place, again);
        }
        2 => {
            let moved = Vec::from_iter(kept.drain(run(rng, 1, ours)?));
            let place = place.min(kept.len());
            kept.splice(place..place, moved);
        }
        3 => drop(kept.splice(place..place, run(rng, ours + 1, all.len())?)),
        4 => drop(kept.splice(place.., run(rng, ours + 1, all.len())?.start..all.len())),
        _ => {
            let model = both[all[run(rng, 1, ours).or_else(|| run(rng, ours + 1, all.len()))?.start]];
            both.push(Choice::new(Kind::Call, rng.below(model.high as usize + 1) as i128, 0, model.high));
            kept.insert(place, all.len());
        }
    }
    Some(edit::select(&both, None, &kept))
}

/// One value moves a little, has a bit flipped, becomes another of the case, or is drawn afresh.
fn with_other_leaf(tape: &[Choice], extremes: bool, rng: &mut Rng) -> Option<Vec<Choice>> {
    let is_free = |at: &usize| tape[*at].kind.is_leaf() && tape[*at].low < tape[*at].high;
    let leaves = Vec::from_iter((0..tape.len()).filter(is_free));
    let at = *rng.pick(&leaves)?;
    let Choice { kind, value, low, high, .. } = tape[at];
    let value = match rng.below(6) {
        _ if kind == Kind::Float => None,
        0 | 1 => value.checked_add(rng.one_of([1, -1, 1, -1, 2, -2, 8, -8])),
        2 => Some(value ^ 1 << rng.below(high.abs_diff(low).ilog2().min(126) as usize + 1)),
        3 => rng.pick(&leaves).map(|&other| tape[other].value),
        4 if high.abs_diff(low) < 256 => Some(low + rng.below((high - low) as usize + 1) as i128),
        _ => None,
    };
    Some(match value.filter(|value| (low..=high).contains(value)) {
        Some(value) => edit::replace(tape, at, &[Choice { value, extreme: extremes, ..tape[at] }]),
        None => edit::replace(tape, at, &[Choice::AFRESH]),
    })
}

/// A part of an argument becomes a like one of the `other` case, or a list gets some of its items from there.
fn with_foreign_part(tape: &[Choice], other: &[Choice], rng: &mut Rng) -> Option<Vec<Choice>> {
    let at = *rng
        .pick(&Vec::from_iter((0..tape.len()).filter(|&at| !tape[at].kind.is_leaf() && tape[at].kind != Kind::Call)))?;
    let theirs = *rng.pick(&Vec::from_iter((0..other.len()).filter(|&theirs| other[theirs].is_alike(&tape[at]))))?;
    if tape[at].kind != Kind::List {
        return Some(edit::replace(tape, at, subtree(other, theirs)));
    }
    let mut bounds = |tape: &[Choice], list: usize| {
        let bounds = [children(tape, Some(list)), vec![end_of(tape, list)]].concat();
        let first = rng.below(bounds.len());
        let count = rng.one_of([0, 1, 2, 4, 8, bounds.len()]);
        (bounds[first], bounds[(first + count).min(bounds.len() - 1)])
    };
    let ((start, end), (from, to)) = (bounds(tape, at), bounds(other, theirs));
    Some(edit::refill(tape, at, &[&tape[at + 1..start], &other[from..to], &tape[end..end_of(tape, at)]].concat()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::Feedback;
    use crate::engine::discoveries::Discoveries;
    use crate::host::instruments::Operands;

    fn is_well_formed(forest: &[Choice]) -> bool {
        let Some((root, rest)) = forest.split_first() else { return true };
        rest.split_at_checked(root.len as usize)
            .is_some_and(|(inside, after)| is_well_formed(inside) && is_well_formed(after))
    }

    #[test]
    fn any_run_of_changes_leaves_a_tape_that_is_well_formed_and_within_its_steps() {
        let node = |kind, len, high| Choice { len, ..Choice::new(kind, 1, 0, high) };
        let call = [
            node(Kind::Call, 4, 2),
            node(Kind::List, 2, 99),
            node(Kind::Int, 0, 255),
            node(Kind::Int, 0, 255),
            node(Kind::Int, 0, i128::MAX),
        ];
        let mut rng = Rng::new(3);
        for steps in [0, 6].repeat(40) {
            let first = call.repeat(1 + steps / 2);
            let mut tape = first.clone();
            for _ in 0..25 {
                let contests = vec![Contest { position: rng.below(3), turn: 2 }];
                let mut discoveries = Discoveries::default();
                discoveries.learn(&tape, &Feedback { branches: vec![0], contests, ..Feedback::default() }, &mut rng);
                let discovery = discoveries.get(0).unwrap();
                let bytes = Operands::Bytes([[1].into(), [7].into()]);
                discovery.comparisons =
                    Some(vec![bytes, Operands::Numbers(8, [1, u64::MAX]), Operands::Numbers(1, [2, 9])]);
                tape = mutated(discovery, &Material { other: &first, constants: &[], extremes: true, steps }, &mut rng);
                assert!(is_well_formed(&tape) && children(&tape, None).len() <= steps + 1);
            }
        }
    }
}
