//! Passes that change several values together, where a failure depends on how they relate.

use super::lower::{descend, is_reducible, toward};
use super::{Shrinker, long};
use crate::tape::order::{compare_at, simplest};
use crate::tape::{Choice, Kind, children, edit, end_of};

/// How many other numbers each number is paired with.
const PARTNERS: usize = 6;

/// The leaves equal to the one at `at`, if that is the first of them.
fn equal_leaves(tape: &[Choice], at: usize) -> Vec<usize> {
    let is_equal = |&other: &usize| tape[other].kind == tape[at].kind && tape[other].value == tape[at].value;
    if !is_reducible(&tape[at]) || (0..at).rev().any(|earlier| is_equal(&earlier)) {
        return Vec::new();
    }
    (at..tape.len()).filter(is_equal).collect()
}

fn is_raised_number(choice: &Choice) -> bool {
    choice.kind.is_number() && is_reducible(choice)
}

/// Equal values stay equal.
pub(super) fn equals(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let places = equal_leaves(&shrinker.best, at);
        if places.len() > 1 {
            shrinker.lower(&places);
        }
    });
}

/// The same for a part of them, as some may be equal by chance.
pub(super) fn some_equals(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let (places, tape, shrinks) = (equal_leaves(&shrinker.best, at), shrinker.best.clone(), shrinker.shrinks);
        if places.len() < 2 {
            return;
        }
        shrinker.lower_thoroughly(&places);
        let some =
            |keep: &dyn Fn(usize) -> bool| places.iter().copied().filter(|&place| keep(place)).collect::<Vec<_>>();
        let few = &places[..places.len().min(PARTNERS)];
        let mut parts = Vec::new();
        for &a in few {
            parts.extend_from_slice(&[some(&|b| tape[a].high == tape[b].high), some(&|b| a != b)]);
        }
        for (index, &a) in few.iter().enumerate() {
            few[index + 1..].iter().for_each(|&b| parts.push(vec![a, b]));
        }
        for part in parts.iter().filter(|part| part.len() > 1) {
            if shrinker.shrinks == shrinks {
                shrinker.lower(part);
            }
        }
    });
}

impl Shrinker<'_> {
    /// Moves numbers towards their origin by one amount.
    fn remove_offset(&mut self, places: &[usize]) {
        let base = self.best.clone();
        let Some(room) = places.iter().map(|&at| base[at].value.abs_diff(simplest(&base[at]))).min() else { return };
        descend(room, |left| {
            let shifted = |at: usize| {
                let (origin, value) = (simplest(&base[at]), base[at].value);
                (at, toward(origin, value, value.abs_diff(origin) - (room - left)))
            };
            self.adopt(&edit::set(&base, places.iter().copied().map(shifted)))
        });
    }

    /// Moves an amount from one number to another, so that their sum stays.
    fn shift_amount(&mut self, from: usize, to: usize) {
        let base = self.best.clone();
        let (origin, value, other) = (simplest(&base[from]), base[from].value, base[to]);
        let (distance, room) =
            (value.abs_diff(origin), other.value.abs_diff(if value > origin { other.high } else { other.low }));
        let most = distance.min(room);
        descend(most, |kept| {
            let lowered = toward(origin, value, distance - (most - kept));
            self.adopt(&edit::set(
                &base,
                [(from, lowered), (to, other.value.wrapping_add(value.wrapping_sub(lowered)))],
            ))
        });
    }
}

/// Large numbers that lie close together keep their differences.
pub(super) fn neighbours(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, at| {
        let tape = &shrinker.best;
        let size = tape[at].value.unsigned_abs();
        let is_close =
            |&other: &usize| is_raised_number(&tape[other]) && tape[other].value.abs_diff(tape[at].value) <= size / 4;
        if size > 8 && is_close(&at) && !(0..at).rev().any(|earlier| is_close(&earlier)) {
            let places: Vec<usize> = (at..tape.len()).filter(is_close).collect();
            if places.iter().any(|&other| tape[other].value != tape[at].value) {
                shrinker.remove_offset(&places);
            }
        }
    });
}

/// All numbers keep their differences or their ratios, or two keep their difference or their sum.
pub(super) fn pairs(shrinker: &mut Shrinker<'_>) {
    let raised = |tape: &[Choice]| (0..tape.len()).filter(|&at| is_raised_number(&tape[at])).collect::<Vec<_>>();
    let (tape, places) = (shrinker.best.clone(), raised(&shrinker.best));
    if places.len() > 1 && !shrinker.adopt(&edit::set(&tape, places.iter().map(|&at| (at, tape[at].value / 2)))) {
        shrinker.remove_offset(&places);
    }
    shrinker.each_position(|shrinker, a| {
        let tape = &shrinker.best;
        let is_partner = |&b: &usize| tape[b].kind == tape[a].kind;
        let partners: Vec<usize> = (a + 1..tape.len())
            .filter(is_partner)
            .take(if is_raised_number(&tape[a]) { PARTNERS } else { 0 })
            .collect();
        let shrinks = shrinker.shrinks;
        for b in partners {
            if shrinker.shrinks == shrinks && !shrinker.has_large_size() && !long::is_item(&shrinker.best, b) {
                shrinker.shift_amount(a, b);
            }
            if shrinker.shrinks == shrinks && is_reducible(&shrinker.best[b]) {
                shrinker.remove_offset(&[a, b]);
            }
        }
    });
}

/// A number goes down while a later one goes up, by more than it lost: as far as it can, or so that their product stays.
pub(super) fn trades(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, a| {
        let (origin, value) = (simplest(&shrinker.best[a]), shrinker.best[a].value);
        if shrinker.best[a].kind != Kind::Int || value <= origin || shrinker.has_large_size() {
            return;
        }
        let tape = shrinker.best.clone();
        let can_rise = |&b: &usize| tape[b].kind == Kind::Int && (0..tape[b].high).contains(&tape[b].value);
        for b in (a + 1..tape.len()).filter(can_rise).take(2).filter(|&b| !long::is_item(&tape, b)) {
            let product = value.saturating_mul(tape[b].value);
            let in_proportion =
                |lowered: i128| (product.saturating_add(lowered - 1) / lowered.max(1)).min(tape[b].high);
            let mut trade = |lowered, raised| shrinker.adopt(&edit::set(&tape, [(a, lowered), (b, raised)]));
            // At the end of a whole type's range, arithmetic overflows before anything else goes wrong.
            let raised = |lowered| if tape[b].high < i32::MAX.into() { tape[b].high } else { in_proportion(lowered) };
            if trade(value - 1, raised(value - 1)) {
                let lowered = |left| toward(origin, value, left);
                return descend((value - 1).abs_diff(origin), |left| trade(lowered(left), raised(lowered(left))));
            }
        }
    });
}

/// Deletes a call or an item, and adds its number to another: two deposits become one.
pub(super) fn merges(shrinker: &mut Shrinker<'_>) {
    shrinker.each_sequence(|shrinker, parent, first| {
        let mut child = first;
        while child < shrinker.count(parent) && !shrinker.is_out_of_budget {
            let (tape, place) = (shrinker.best.clone(), children(&shrinker.best, parent)[child]);
            let amounts =
                tape[place..end_of(&tape, place)].iter().filter(|choice| choice.kind.is_number() && choice.value != 0);
            let adopted = amounts.take(3).any(|amount| {
                let shorter = edit::remove(&tape, parent, child..child + 1);
                let mut others: Vec<usize> = (0..shorter.len()).filter(|&at| shorter[at].kind == amount.kind).collect();
                others.sort_by_key(|other| other.abs_diff(place));
                others
                    .into_iter()
                    .take(PARTNERS)
                    .any(|at| shrinker.adopt(&edit::set(&shorter, [(at, sum(&shorter[at], amount.value))])))
            });
            if !adopted {
                child = shrinker.next_child(parent, child);
            }
        }
    });
}

/// The sum, wrapped as the machine would where the range is that of a whole type.
fn sum(number: &Choice, amount: i128) -> i128 {
    let (sum, size) = (number.value.saturating_add(amount), number.high.wrapping_sub(number.low).wrapping_add(1));
    if size >= 256 && size.count_ones() == 1 && size != 4096 {
        number.low + sum.saturating_sub(number.low).rem_euclid(size)
    } else {
        sum
    }
}

/// Two values or variants trade places everywhere, as keys can, or buying and selling.
pub(super) fn renamings(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, a| {
        let (ours, is_variant) = (shrinker.best[a], shrinker.best[a].kind == Kind::Variant);
        if !(is_variant && ours.value > 0) && equal_leaves(&shrinker.best, a).is_empty() {
            return;
        }
        let tape = shrinker.best.clone();
        let is_simpler =
            |b: usize| if is_variant { tape[b].value < ours.value } else { compare_at(&tape, b, &tape, a).is_lt() };
        let simpler = (a + 1..tape.len()).filter(|&b| tape[b].is_alike(&ours) && is_simpler(b));
        let _ = simpler.take(PARTNERS).any(|b| {
            let like = |of: Choice, value: i128| {
                let is_twin = move |it: &Choice| it.is_alike(&of) && (it.name, it.value) == (of.name, of.value);
                tape.iter().enumerate().filter(move |it| is_twin(it.1)).map(move |it| (it.0, value))
            };
            shrinker.adopt(&edit::set(&tape, like(ours, tape[b].value).chain(like(tape[b], ours.value))))
        });
    });
}

/// Two characters keep their distance, as a letter and its capital must.
pub(super) fn character_pairs(shrinker: &mut Shrinker<'_>) {
    shrinker.each_position(|shrinker, a| {
        if shrinker.best[a].kind != Kind::Char || equal_leaves(&shrinker.best, a).is_empty() {
            return;
        }
        let tape = shrinker.best.clone();
        let is_partner = |&b: &usize| tape[b].kind == Kind::Char && !equal_leaves(&tape, b).is_empty();
        let _ = (a + 1..tape.len()).filter(is_partner).take(2).any(|b| {
            let places = [equal_leaves(&tape, a), equal_leaves(&tape, b)].concat();
            b"aA0"
                .iter()
                .map(|&first| i128::from(first) - tape[a].value)
                .any(|shift| shrinker.adopt(&edit::set(&tape, places.iter().map(|&at| (at, tape[at].value + shift)))))
        });
    });
}
